import { revealOnOneLine } from "../../../../shared/hidden-text.ts";
import { hintText } from "../../../../shared/hint.ts";
import { moveNotice } from "../../../../shared/move.ts";
import type { Workspace } from "../../base/workspace.ts";
import { placeOf } from "../../state/moves/place.ts";
import type { Verdict } from "./verdict.ts";

/** Tells the user, and not the model, of a folder that may be a project which was moved. */
export async function unansweredMove(workspace: Workspace): Promise<Verdict> {
  if (workspace.worktree !== undefined || placeOf(workspace).state !== "unlisted") {
    return {};
  }
  const { predecessorOf, questionAbout } = await import("../../state/moves/predecessor.ts");
  const question = questionAbout(workspace, predecessorOf(workspace));
  const notice = question && moveNotice(question);
  return notice ? { message: revealOnOneLine(`${notice.message} ${hintText(notice.hint)}`) } : {};
}
