import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { withSettings } from "../../../../../shared/access.ts";
import { View } from "../../../base/confine/view.ts";
import type { Command } from "../../../base/process/tree.ts";
import { isPlugsealVariable } from "../../../formats/environment.ts";
import { settingsFor } from "../../confinement/approved-code.ts";
import { confine } from "../../confinement/confine.ts";
import { gitIdentity } from "./git-identity.ts";
import { codeOf, type Owner, ownHomeOf, real } from "./owner.ts";
import { giveStandIns } from "./stand-ins.ts";
import type { StateFolders } from "./state-files.ts";

export interface Confined {
  command: Command;
  view: View;
  state?: StateFolders;
}

const HAS_STAND_INS = process.platform === "linux";

function addedVariables(owner: Owner): Record<string, string> {
  const own = ownHomeOf(owner);
  // Python cannot keep its bytecode beside files that are read-only.
  const bytecode = { PYTHONPYCACHEPREFIX: join(HAS_STAND_INS ? homedir() : own, ".cache/python") };
  return {
    ...gitIdentity(owner),
    ...(process.env.PYTHONDONTWRITEBYTECODE ? {} : bytecode),
    ...(HAS_STAND_INS ? {} : { CLAUDE_CONFIG_DIR: join(own, "agent") }),
  };
}

/** A session's subagents have their transcripts in a folder of the same name. */
function showTranscript(view: View, transcript: string = ""): void {
  const isTranscript = isAbsolute(transcript) && transcript.endsWith(".jsonl");
  for (const path of isTranscript ? [transcript, transcript.slice(0, -".jsonl".length)] : []) {
    const isLink = real(path) !== join(real(dirname(path)), basename(path));
    if (!isLink && !view.shows(real(path))) {
      view.set(path, "read");
    }
  }
}

/** A server's confinement, with the few things more that hooks are written to rely on. */
export function confineHook(given: Command, owner: Owner, transcript?: string): Confined {
  const { workspace, project, root, data } = owner;
  const settings = settingsFor(codeOf(owner), project);
  const access = withSettings(owner.access, settings);
  const variables = Object.entries(given.env).filter(([name]) => !isPlugsealVariable(name));
  const env = { ...Object.fromEntries(variables), ...addedVariables({ ...owner, access }) };
  const ownHome = ownHomeOf(owner);
  const scope = {
    access,
    isReadOnly: settings.readOnly !== undefined,
    project,
    home: workspace.home,
    code: [root],
    data: [data],
    ownHome,
    isBrief: true,
  };
  let view = new View();
  let state: StateFolders | undefined;
  const command = confine({ ...given, env }, scope, (made) => {
    view = made;
    showTranscript(view, transcript);
    // The agent's shell may have moved to a folder that is hidden, and the hook starts there.
    const cwd = real(given.cwd);
    if (HAS_STAND_INS && !view.shows(cwd) && view.ruleAt(cwd).path !== cwd) {
      view.set(cwd, "scratch");
    }
    state = HAS_STAND_INS ? giveStandIns(view, { ...owner, access }) : undefined;
  });
  return { command, view, state };
}
