import { revealHidden, revealOnOneLine } from "./hidden-text.ts";
import type { CallQuestion } from "./runtime.ts";
import { count } from "./wording.ts";

const MAX_DETAIL_LENGTH = 4000;

/** For a client's prompt or a terminal. What an agent wrote comes last, and each line is marked. */
export function questionLines({
  extension,
  tool,
  workspace,
  detail,
  reason,
}: CallQuestion): string[] {
  const shown = revealHidden(detail.slice(0, MAX_DETAIL_LENGTH)).split("\n");
  const cut = detail.length - MAX_DETAIL_LENGTH;
  return [
    revealOnOneLine(`Allow one call of ${tool}, from ${extension}, in ${workspace}?`),
    revealOnOneLine(reason),
    ...shown.map((line) => `> ${line}`),
    ...(cut > 0 ? [`${count(cut, "more character")} would be sent, and are not shown.`] : []),
  ];
}
