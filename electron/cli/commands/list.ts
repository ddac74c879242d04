import { listExtensions } from "../../engine/workspace/list.ts";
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
  const all = (await listExtensions(workspace)).filter(({ kind }) => kind === (only ?? kind));
  const noun = `${only ?? "extension"}s`;
  const wanted = (["enabled", "disabled"] as const).filter((status) => options[status]);
  const extensions = all.filter(
    (row) => wanted.length === 0 || wanted.some((status) => status === row.status),
  );
  const empty =
    all.length === 0
      ? `${workspace.name} has no ${noun}. Add one: ${suggestion(options, "install")} <folder>`
      : `${workspace.name} has no ${wanted.join(" or ")} ${noun}.`;
  return {
    json: { workspace: workspace.root, extensions },
    lines: () => (extensions.length === 0 ? [empty] : rowLines(extensions)),
  };
}
