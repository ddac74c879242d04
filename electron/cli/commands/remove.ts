import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import { commit, propose } from "../../engine/api/decide.ts";
import { restoreApproved } from "../../engine/api/restore.ts";
import { listTrash as trashOf } from "../../engine/api/trash.ts";
import { canAsk, requireYes } from "../ask.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { columns } from "../output/layout.ts";
import { statusSpan } from "../output/rows.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";

interface RemoveOptions extends GlobalOptions {
  yes?: boolean;
}

export async function remove(names: string[], options: RemoveOptions): Promise<Report> {
  const proposal = await propose(contextOf(options), "remove", names);
  async function ask(): Promise<true> {
    const slots = proposal.show();
    if (!canAsk(options)) {
      const message = "There is no terminal to confirm the removal on.";
      throw new Refusal("approval-required", message, "Repeat this command with -y.");
    }
    const ids = slots.map((slot) => slot.id).join(", ");
    const staysInPlace = slots.every((slot) => slot.inPlace);
    await requireYes(staysInPlace ? `Remove ${ids}? The files stay.` : `Move ${ids} to the trash?`);
    return true;
  }
  const removed = await commit(proposal, options.yes ? { pinned: true } : { ask });
  return {
    json: { removed },
    lines: () =>
      removed.map(({ id, trash, undeclared }) => [
        styled("green", "Removed"),
        undeclared ? ` ${id}, and its entries in ${undeclared}.` : ` ${id}.`,
        trash ? ` To undo: ${suggestion(options, "trash", "recover", trash.entry)}` : "",
      ]),
  };
}

export async function restore(name: string, options: GlobalOptions): Promise<Report> {
  const { extension, trash } = await restoreApproved(workspaceOf(options), name);
  return {
    json: { extensions: [extension], trash },
    lines: () => [
      [`${extension.id} has its approved bytes, and is `, statusSpan(extension.status), "."],
      ...(trash ? [`The edited files are in the trash, as ${trash.entry}.`] : []),
    ],
  };
}

export async function listTrash(options: GlobalOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const trash = trashOf(workspace);
  const rows = trash.map((each) => [
    each.entry,
    refKey(each),
    each.reason,
    each.trashedAt,
    each.path,
  ]);
  return {
    json: { trash },
    lines: () => (rows.length === 0 ? [`The trash of ${workspace.name} is empty.`] : columns(rows)),
  };
}

export async function recover(entry: string, options: GlobalOptions): Promise<Report> {
  const proposal = await propose(contextOf(options), "recover", [entry]);
  // It gives back only what was approved here, so the command is its own confirmation.
  const rows = await commit(proposal, { pinned: true });
  return {
    json: { extensions: rows },
    lines: () =>
      rows.flatMap((row) => [
        [`${row.id} is back, and is `, statusSpan(row.status), "."],
        ...(row.status === "enabled"
          ? []
          : [`Review and enable it: ${suggestion(options, "enable", refKey(row))}`]),
      ]),
  };
}
