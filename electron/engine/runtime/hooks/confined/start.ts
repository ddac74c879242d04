import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { withSettings } from "../../../../../shared/access.ts";
import { View } from "../../../base/confine/view.ts";
import type { Command } from "../../../base/process/tree.ts";
import { isPlugsealVariable } from "../../../formats/environment.ts";
import { settingsFor } from "../../confinement/approved-code.ts";
import { confine, SESSION_VARIABLES } from "../../confinement/confine.ts";
import { withGitSettings } from "../../confinement/git-settings.ts";
import type { Scope } from "../../confinement/view.ts";
import { codeOf, type Owner, ownHomeOf, real } from "./owner.ts";
import { giveStandIns, transcriptsFolder } from "./stand-ins.ts";

export interface Confined {
  command: Command;
  view: View;
}

/** For one run, its transcript. For a kept sandbox, the folder that stands in for all. */
type Use = { transcript?: string } | { transcripts: string };

const HAS_STAND_INS = process.platform === "linux";

function addedVariables(owner: Owner): Record<string, string> {
  const own = ownHomeOf(owner);
  // Python cannot keep its bytecode beside files that are read-only.
  const bytecode = { PYTHONPYCACHEPREFIX: join(HAS_STAND_INS ? homedir() : own, ".cache/python") };
  return {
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

function showStandIn(view: View, standIn: string): void {
  const folder = real(transcriptsFolder());
  if (!view.shows(folder)) {
    view.substitute(folder, real(standIn), "read");
    view.keepLinksTo(transcriptsFolder());
  }
}

/** Whether a folder is missing from the view, as one is that the agent's shell may have moved to. */
export function isHidden(view: View, folder: string): boolean {
  return !view.shows(folder) && view.ruleAt(folder).path !== folder;
}

/** Those of the agent's variables that a confined hook gets. */
export function variablesFor(env: Record<string, string>): Record<string, string> {
  const isKept = (name: string): boolean =>
    !isPlugsealVariable(name) && !SESSION_VARIABLES.has(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => isKept(name)));
}

/** A server's confinement, with the few things more that hooks are written to rely on. */
export function confineHook(given: Command, owner: Owner, use: Use): Confined {
  const { workspace, project, root, data } = owner;
  const settings = settingsFor(codeOf(owner), project);
  const access = withSettings(owner.access, settings);
  const env = { ...variablesFor(given.env), ...addedVariables(owner) };
  const ownHome = ownHomeOf(owner);
  const scope: Scope = {
    access,
    isReadOnly: settings.readOnly !== undefined,
    project,
    home: workspace.home,
    code: [root],
    data: [data],
    ownHome,
    stay: "transcripts" in use ? "kept" : "helpers",
  };
  let view = new View();
  const command = confine(...withGitSettings({ ...given, env }, scope), (made) => {
    view = made;
    if ("transcripts" in use) {
      showStandIn(view, use.transcripts);
    } else {
      showTranscript(view, use.transcript);
    }
    if (HAS_STAND_INS) {
      if (isHidden(view, real(given.cwd))) {
        view.set(given.cwd, "scratch");
      }
      giveStandIns(view, { ...owner, access });
    }
  });
  return { command, view };
}
