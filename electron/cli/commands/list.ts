import type { Installed, Status } from "../../../shared/workspace.ts";
import { listExtensions } from "../../engine/trust/list.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { rowLines } from "../output/rows.ts";
import type { Report } from "../report.ts";

interface ListOptions extends GlobalOptions {
  enabled?: boolean;
  disabled?: boolean;
}

function isListedAs(wanted: Status, { status, standing }: Installed): boolean {
  const isHeld = standing !== undefined && standing.state !== "selected";
  return status === wanted && !(status === "enabled" && isHeld);
}

export async function list(options: ListOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const { only } = options;
  const all = (await listExtensions(workspace)).filter(({ kind }) => kind === (only ?? kind));
  const noun = `${only ?? "extension"}s`;
  const wanted = (["enabled", "disabled"] as const).filter((status) => options[status]);
  const extensions = all.filter(
    (row) => wanted.length === 0 || wanted.some((status) => isListedAs(status, row)),
  );
  const empty =
    all.length === 0
      ? `${workspace.name} has no ${noun}. Add one with \`${suggestion(options, "install")} <source>\`, or start with \`${suggestion(options, "browse")}\`.`
      : `${workspace.name} has no ${wanted.join(" or ")} ${noun}.`;
  return {
    json: { workspace: workspace.root, extensions },
    lines: () => (extensions.length === 0 ? [empty] : rowLines(extensions)),
  };
}
