import { isWidened, withSettings } from "../../../shared/access.ts";
import { NATIVE_CODE } from "../../../shared/extension.ts";
import { hashApproves, sealingLines } from "../../../shared/packages.ts";
import { partName, partTitle } from "../../../shared/part-names.ts";
import type { Boundary } from "../../../shared/review.ts";
import { refKey, type TrashEntry } from "../../../shared/workspace.ts";
import type { Enabled } from "../../engine/api/take-in.ts";
import { canAsk } from "../ask.ts";
import { type GlobalOptions, suggestion } from "../invocation.ts";
import { indented, section } from "./layout.ts";
import { agentLines, endedGuardLines, keyChangeLines, reachLines } from "./review-text.ts";
import { selectionLines } from "./selection-text.ts";
import { type Line, styled } from "./terminal.ts";

function awaitingLines(row: Enabled, boundary: Boundary, options: GlobalOptions): Line[] {
  const { id, hash, summary, details, risks, confinement, sealing } = boundary;
  const caveat = sealing ? sealingLines(sealing)[0]?.text : boundary.caveat;
  const risk = risks === undefined ? "" : " --accept-risk <reason>";
  const words =
    id === NATIVE_CODE
      ? ["trust", refKey(row), "--yes"]
      : ["approve", refKey(row), id, ...(hashApproves(sealing) ? ["--accept", hash] : [])];
  return [
    [styled("bold", partTitle(id)), "  ", summary],
    ...indented([
      ...details.map((detail) => styled("cyan", detail)),
      ...(caveat ? [styled("yellow", caveat)] : []),
      ...agentLines(boundary),
      ...(confinement && isWidened(withSettings(confinement.access, confinement.settings))
        ? reachLines(boundary)
        : []),
      `${suggestion(options, ...words)}${risk}`,
    ]),
  ];
}

/** A person at the prompt has just read each of them, and needs only the way back. */
function leftOffLines(row: Enabled, awaiting: Boundary[], options: GlobalOptions): Line[] {
  const step = `To switch any on: ${suggestion(options, "enable", refKey(row))}`;
  const names = awaiting.map(({ id }) => partTitle(id));
  return names.length === 0 ? [] : [...names, styled("dim", step)];
}

/** What a script that pinned a digest, and so showed no review, still has to be told. */
export function aftermathLines(
  row: Enabled,
  options: GlobalOptions & { accept?: unknown },
): Line[] {
  const wasAsked = canAsk(options) && options.accept === undefined;
  const { boundaries = [] } = row;
  const trusted = boundaries.find(({ id, approved }) => id === NATIVE_CODE && approved);
  const awaiting = row.status === "enabled" ? boundaries.filter(({ approved }) => !approved) : [];
  return [
    ...(trusted ? ["Its code is trusted.", ...reachLines(trusted)] : []),
    ...keyChangeLines(row),
    ...endedGuardLines(row.endedGuards),
    ...selectionLines(row.standing),
    ...section(
      "Awaiting approval, and not running until then",
      wasAsked && awaiting.every(({ id, risks }) => !risks && !id.startsWith("instruction:"))
        ? leftOffLines(row, awaiting, options)
        : awaiting.flatMap((boundary) => awaitingLines(row, boundary, options)),
    ),
    ...(row.earlierGuards ?? []).map(
      (id) =>
        `Until you approve or revoke the ${partName(id)}, the version that you approved earlier runs.`,
    ),
  ];
}

export function trashLines(trash: TrashEntry | null): Line[] {
  return trash ? [`The folder that it replaced is in the trash, as ${trash.entry}.`] : [];
}
