import { existsSync } from "node:fs";
import { revealOnOneLine } from "../../../../shared/hidden-text.ts";
import { hintText } from "../../../../shared/hint.ts";
import { moveNotice } from "../../../../shared/move.ts";
import { rulesOf } from "../../agents/events.ts";
import type { Workspace } from "../../base/workspace.ts";
import { clearedMark } from "../../state/cleared-mark.ts";
import { isCopyOf } from "../../state/moves/copied.ts";
import type { Other } from "../../state/moves/others.ts";
import { placeOf } from "../../state/moves/place.ts";
import { predecessorOf, questionAbout } from "../../state/moves/predecessor.ts";
import { isGuard } from "../../trust/hook-terms.ts";
import type { Occasion } from "./answer.ts";
import { type HookCall, selectHooks } from "./select.ts";
import type { Verdict } from "./verdict.ts";

// A folder that may be a project which was moved, until a person says whether it is.

function inQuestion(workspace: Workspace): Other | undefined {
  const isOpen = workspace.worktree === undefined && placeOf(workspace).state === "unlisted";
  const earlier = isOpen ? predecessorOf(workspace) : undefined;
  return earlier?.isGone ? earlier : undefined;
}

/** Tells the user, and not the model. */
export function unansweredMove(workspace: Workspace): Verdict {
  const question = questionAbout(workspace, inQuestion(workspace));
  const notice = question && moveNotice(question);
  return notice ? { message: revealOnOneLine(`${notice.message} ${hintText(notice.hint)}`) } : {};
}

/**
 * The folder with the earlier project's state, for its guards alone. They can only say no, and the
 * folder's own config has to name them, so a copy gains nothing by this.
 */
export function asEarlierProject(workspace: Workspace): Workspace | undefined {
  const earlier = inQuestion(workspace);
  if (earlier === undefined || !isCopyOf(workspace.root, earlier)) {
    return undefined;
  }
  const { stateFolder, formerRoots, root } = earlier;
  const project = { ...workspace, stateFolder, firstRoot: formerRoots[0] ?? root };
  // With its sealed copies in the trash, each guard would fail and so block.
  return existsSync(clearedMark(project)) ? undefined : project;
}

/** What the earlier project's guards have against this event. */
export async function earlierGuards(call: HookCall, occasion: Occasion): Promise<Verdict[]> {
  const isRefusable = rulesOf(call.event.name).denial === "refuses";
  const workspace = isRefusable ? asEarlierProject(call.workspace) : undefined;
  if (workspace === undefined) {
    return [];
  }
  const earlier = { ...call, workspace };
  const guards = selectHooks(earlier).filter((hook) => !hook.workspace.personal && isGuard(hook));
  const { runAgentHooks } = await import("./agent-hooks.ts");
  const { verdicts } = await runAgentHooks(earlier, guards, occasion);
  return verdicts.map(({ denial, question, message }) => ({ denial, question, message }));
}
