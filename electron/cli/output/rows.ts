import { suggest } from "../../../shared/hint.ts";
import { partsOffText } from "../../../shared/parts-off.ts";
import type { Installed, Status } from "../../../shared/workspace.ts";
import { advice } from "./hints.ts";
import { columns, shortened } from "./layout.ts";
import { type Line, type Span, type Style, styled } from "./terminal.ts";

const STATUS_STYLES: Record<Status, Style> = {
  enabled: "green",
  disabled: "dim",
  changed: "yellow",
  invalid: "red",
  missing: "red",
};

export function statusSpan(status: Status): Span {
  return styled(STATUS_STYLES[status], status);
}

function noteOn(row: Installed): string {
  if (row.status === "changed") {
    return "Differs from what you approved, and is out of service.";
  }
  if (row.status === "missing" && row.error !== undefined) {
    return `${row.error.message} ${advice(row.error.hint)}`;
  }
  if (row.status === "disabled" && row.declared?.switchedOff) {
    return "CodeWork settings switch it off.";
  }
  if (row.awaitsTrust) {
    const hint = advice(suggest("Review it.", "approve", row, "native-code"));
    return `Its code is not approved with its present options. ${hint}`;
  }
  if (row.status === "missing") {
    return `Its folder is gone. ${row.approvedDigest ? "Restore" : "Import"} or remove it.`;
  }
  const off = partsOffText(row.partsOff);
  const [reason] = row.standing?.reasons ?? [];
  return (
    row.error?.message ??
    (row.status === "enabled" ? reason?.message : undefined) ??
    (off === "" ? shortened(row.description, 60) : `Off: ${off}. ${shortened(row.description, 40)}`)
  );
}

function statusCell({ status, standing: selection, awaitsTrust, partsOff }: Installed): Span {
  if (awaitsTrust) {
    return styled("yellow", `${status}, not running`);
  }
  const isPartial = partsOffText(partsOff) !== "";
  const isKeptOut = status === "enabled" && (selection?.state ?? "selected") !== "selected";
  const words = [isPartial ? "enabled in part" : status, selection?.state].filter(Boolean);
  return styled(isKeptOut || isPartial ? "yellow" : STATUS_STYLES[status], words.join(", "));
}

export function rowLines(rows: Installed[]): Line[] {
  const header = ["ID", "FORMAT", "STATUS", "DESCRIPTION"].map((title) => styled("dim", title));
  const cells = rows.map((row) => [
    row.id,
    row.format,
    statusCell(row),
    [row.namesake, noteOn(row)].filter(Boolean).join(" "),
  ]);
  return columns([header, ...cells]);
}
