import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { CodeAccess } from "../../../../../shared/access.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { boundaryIn, confinedHooksPath } from "../../../delivery/live-hooks.ts";
import { ENV_FILE_STEM, type Step } from "../../../delivery/whole/confined-wrapper.ts";
import type { Wrapped } from "../../../delivery/whole/hook-wrapper.ts";
import { pluginDataFolder } from "../../../delivery/whole/names.ts";
import { denying, type HookReply } from "../answer.ts";
import { adviceOnExports, adviceOnFailure } from "./advice.ts";
import { passOnExports } from "./exports.ts";
import { type Owner, placeOf, real } from "./owner.ts";
import { writePlan } from "./plan.ts";
import { withMessage } from "./run.ts";
import { exchangeState, stateFoldersOf } from "./state-files.ts";

/** The data folder is not taken from its variable, which a project's settings could set. */
export function wrappedOwner(
  workspace: Workspace,
  { plugin, ticket, isGuard }: Wrapped,
  access: CodeAccess,
): Owner {
  const { CLAUDE_PLUGIN_ROOT: root = ".", CLAUDE_PROJECT_DIR: started } = process.env;
  const data = real(pluginDataFolder(workspace, plugin));
  mkdirSync(data, { recursive: true, mode: 0o700 });
  const place = placeOf(workspace, started || workspace.root, process.cwd());
  return {
    workspace,
    id: plugin,
    boundary: boundaryIn(ticket),
    access,
    isGuard: isGuard === true,
    root: real(root),
    data,
    ...place,
  };
}

function saying(stdout: string): HookReply {
  return { code: 0, stdout, stderr: "" };
}

/** Each takes a first line, and then a text. `confined-wrapper.ts` says what they are. */
const STEPS: Record<Step, (owner: Owner, hook: Wrapped, first: string, text: string) => HookReply> =
  {
    plan(owner, _hook, name, key) {
      const path = join(confinedHooksPath(owner.workspace), owner.id, basename(name));
      return saying(writePlan(owner, path, key));
    },
    state(owner) {
      exchangeState(stateFoldersOf(owner));
      return saying("");
    },
    exports(owner, _hook, pid, answer) {
      const written = join(owner.data, `${ENV_FILE_STEM}${Number(pid)}`);
      const isCut = passOnExports(written, process.env.CLAUDE_ENV_FILE ?? "");
      const advice = adviceOnExports(owner);
      return saying(isCut ? withMessage(answer, advice) : answer);
    },
    explain(owner, hook, _first, said) {
      const advice = adviceOnFailure(owner, said) ?? "";
      const isBlocked = advice !== "" && hook.failed !== undefined;
      return isBlocked ? denying(hook.hook.event, `${advice}\n${hook.failed}`) : saying(advice);
    },
  };

/** What the wrapper of a confined hook cannot do in a shell. */
export function takeStep(step: Step, owner: Owner, hook: Wrapped, input: string): HookReply {
  const [first = ""] = input.split("\n", 1);
  return STEPS[step](owner, hook, first, input.slice(first.length + 1));
}
