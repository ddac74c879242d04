import { Refusal } from "../../../shared/failure.ts";
import { type MoveQuestion, moveNotice, whatFollows } from "../../../shared/move.ts";
import { commit, propose } from "../../engine/api/decide.ts";
import { announce } from "../../engine/api/failures.ts";
import { arrive, settle } from "../../engine/api/moves.ts";
import { isOpenToAgents } from "../../engine/api/own-guard.ts";
import type { Workspace } from "../../engine/api/workspaces.ts";
import { ask, canAsk } from "../ask.ts";
import { type GlobalOptions, workspaceOf } from "../invocation.ts";
import { print } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { accessOf } from "../source.ts";

interface MovedOptions extends GlobalOptions {
  from?: string;
  separate?: boolean;
}

async function continueFrom(workspace: Workspace, from: string): Promise<void> {
  await commit(await propose({ workspace, access: accessOf({}) }, "move", from), { pinned: true });
}

async function askOnce(workspace: Workspace, question: MoveQuestion): Promise<boolean> {
  print([moveNotice(question).message, whatFollows(question)]);
  const isSame = await ask("Is it the same project?");
  await (isSame ? continueFrom(workspace, question.from) : settle(workspace));
  return isSame;
}

/** An agent may run the commands that only read, on a terminal too, so those never ask. */
export async function raise(question: MoveQuestion, options: GlobalOptions): Promise<void> {
  if (canAsk(options) && !isOpenToAgents(process.argv.slice(2))) {
    await askOnce(workspaceOf(options), question);
  } else {
    announce(moveNotice(question));
  }
}

async function answer(workspace: Workspace, options: MovedOptions): Promise<string | undefined> {
  const question = await arrive(workspace, true);
  if (options.from !== undefined) {
    await continueFrom(workspace, options.from);
    return options.from;
  }
  if (question === undefined || options.separate) {
    await (question && settle(workspace));
    return undefined;
  }
  if (!canAsk(options)) {
    const hint = "If it is, give that path with --from. If it is not, give --separate.";
    throw new Refusal("approval-required", moveNotice(question).message, hint);
  }
  return (await askOnce(workspace, question)) ? question.from : undefined;
}

export async function moved(options: MovedOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const from = await answer(workspace, options);
  const line =
    from === undefined
      ? `${workspace.name} keeps its own approvals, and takes none from another project.`
      : `${workspace.name} now has the approvals, credentials and links that it had at ${from}.`;
  return { json: { workspace: workspace.root, from: from ?? null }, lines: () => [line] };
}
