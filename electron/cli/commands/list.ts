import { listInstalled } from "../../engine/api/list.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { rowLines } from "../output/rows.ts";
import type { Report } from "../report.ts";

interface ListOptions extends GlobalOptions {
  enabled?: boolean;
  disabled?: boolean;
}

export async function list(options: ListOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const { only } = options;
  const noun = `${only ?? "extension"}s`;
  const wanted = (["enabled", "disabled"] as const).filter((status) => options[status]);
  const { total, listed: extensions } = await listInstalled(workspace, only, wanted);
  const empty =
    total === 0
      ? `${workspace.name} has no ${noun}. Add one with \`${suggestion(options, "install")} <source>\`, or start with \`${suggestion(options, "browse")}\`. To take over what your agents already have, run \`${suggestion(options, "inventory")}\`.`
      : `${workspace.name} has no ${wanted.join(" or ")} ${noun}.`;
  const { root, worktreeOf } = workspace;
  const kin = worktreeOf
    ? [`This is a git worktree of ${worktreeOf}, and shares its approvals.`]
    : [];
  return {
    json: { workspace: root, worktreeOf, extensions },
    lines: () => [...kin, ...(extensions.length === 0 ? [empty] : rowLines(extensions))],
  };
}
