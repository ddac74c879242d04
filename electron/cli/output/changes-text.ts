import {
  filesToRead,
  GAIN_TITLES,
  type Gains,
  gainsNothing,
  gainsOf,
  NO_GAINS,
} from "../../../shared/gains.ts";
import type { NamedPart } from "../../../shared/part-names.ts";
import type { Changes, DiffLine, FileChange, FileDiff, Review } from "../../../shared/review.ts";
import { type Broken, brokenDiff } from "../../engine/api/broken.ts";
import { section } from "./layout.ts";
import { boundaryLines, findingLines, permissionLines } from "./review-text.ts";
import { type Line, type Style, styled } from "./terminal.ts";

const MARKS: Record<DiffLine["change"], { mark: string; style?: Style }> = {
  added: { mark: "+", style: "green" },
  removed: { mark: "-", style: "red" },
  same: { mark: " " },
};

function diffLine({ change, text, oldLine, newLine }: DiffLine): Line {
  const { mark, style } = MARKS[change];
  const gutter = styled("dim", `${String(newLine ?? oldLine).padStart(5)} │`);
  return [gutter, { text: `${mark} ${text}`, style, verbatim: true }];
}

export function diffLines(diff: FileDiff): Line[] {
  if (diff.type === "binary") {
    return ["A binary file, which cannot be compared by line."];
  }
  if (diff.hunks.length === 0) {
    return ["An empty file."];
  }
  return diff.hunks.flatMap((hunk, index) => [
    ...(index > 0 ? [styled("dim", "    … │")] : []),
    ...hunk.map(diffLine),
  ]);
}

function summaryLines(changes: Changes): Line[] {
  const lines: Line[] = [`Compared with ${changes.approvedDigest}`];
  if (!changes.comparable) {
    lines.push(
      styled("yellow", "Its sealed copy is damaged or gone, so everything counts as new."),
    );
  }
  if (changes.lineEndingsOnly) {
    lines.push("Only line endings differ, as after a checkout with git's autocrlf.");
  }
  return lines;
}

function gainLines(gains: Gains): Line[] {
  const partLines = (parts: NamedPart[]): Line[] =>
    boundaryLines(
      parts.map(({ boundary }) => boundary),
      false,
    );
  const code = gains.code.map(({ path, note }) => [path, styled("dim", `  ${note}`)]);
  return [
    ...section(GAIN_TITLES.highFindings, findingLines(gains.highFindings)),
    ...section(GAIN_TITLES.permissions, permissionLines(gains.permissions)),
    ...section(GAIN_TITLES.widerAccess, gains.widerAccess),
    ...section(GAIN_TITLES.newParts, partLines(gains.newParts)),
    ...section(GAIN_TITLES.changedParts, partLines(gains.changedParts)),
    ...section(GAIN_TITLES.code, code),
    ...section(GAIN_TITLES.executables, gains.executables),
    ...section(GAIN_TITLES.otherFindings, findingLines(gains.otherFindings)),
  ];
}

/** What grew comes first, then every changed line. */
export function changeLines(
  review: Review,
  changes: Changes,
  diffOf: (path: string) => FileDiff,
): Line[] {
  const gains = gainsOf(review, changes);
  return [
    ...section("Changes", [
      ...summaryLines(changes),
      ...(gainsNothing(review, gains) ? [NO_GAINS] : []),
    ]),
    ...gainLines(gains),
    ...filesToRead(review, changes).flatMap(({ path, change }) =>
      section(`${path} (${change})`, changes.lineEndingsOnly ? [] : diffLines(diffOf(path))),
    ),
  ];
}

/** For an extension that can no longer be read: the diff is all that there is to review. */
export function brokenLines(broken: Broken): Line[] {
  return [
    ...section("Changes", [`Compared with ${broken.approved.digest}`]),
    ...broken.files.flatMap(({ path, change }) =>
      section(`${path} (${change})`, diffLines(brokenDiff(broken, path))),
    ),
    "",
  ];
}

/** The other side of an update that meets edited files. */
export function localEditLines(edits: FileChange[], diffOf: (path: string) => FileDiff): Line[] {
  return [
    ...section("Your edits", [
      styled("yellow", "The installed files were edited. The update would change them like this:"),
    ]),
    ...edits.flatMap(({ path }) => section(`${path} (yours → update)`, diffLines(diffOf(path)))),
  ];
}
