import { NATIVE_CODE } from "../../shared/extension.ts";
import { refKey } from "../../shared/workspace.ts";
import type { Updated } from "../engine/api/take-in.ts";
import type { ConsentOptions } from "./consent.ts";
import { suggestion } from "./invocation.ts";
import { trashLines } from "./output/activation-text.ts";
import { statusSpan } from "./output/rows.ts";
import { type Line, styled } from "./output/terminal.ts";
import type { Report } from "./report.ts";

/** What --accept-command did alone, and the command that approves what it left unapproved. */
export function unapprovedReport(
  { extension: row, trash }: Updated,
  extension: { boundaries: { id: string }[] },
  options: ConsentOptions,
): Report {
  const isNative = extension.boundaries.some(({ id }) => id === NATIVE_CODE);
  // A command to paste must not trust more than was asked for.
  const trust = isNative && options.trustCode ? ["--trust-code"] : [];
  const next = suggestion(options, "enable", refKey(row), "--accept", row.digest ?? "", ...trust);
  const isInService = row.status === "enabled";
  const advice: Line[] = [
    ...(row.status === "changed"
      ? ["It is out of service, and its guards block their calls until you enable or disable it."]
      : []),
    "The command hash does not cover the code, so nothing was approved or trusted.",
    ...(isNative ? [styled("yellow", "It has native code, which can start programs.")] : []),
    `Read it: ${suggestion(options, "review", refKey(row))}`,
    `Enable it: ${next}`,
  ];
  return {
    json: { extensions: [row], trash, next: isInService ? undefined : next },
    lines: () => [
      [styled("green", "Imported"), ` ${row.id}, which is `, statusSpan(row.status), "."],
      ...trashLines(trash),
      ...(isInService ? ["You had approved these bytes, and nothing more was approved."] : advice),
    ],
  };
}
