import type { Selection, SelectionOrigin } from "../../../shared/requirements.ts";
import { advice } from "./hints.ts";
import { indented } from "./layout.ts";
import { type Line, styled } from "./terminal.ts";

const ORIGIN_WORDS: Record<SelectionOrigin, string> = {
  source: "its source",
  local: "you",
  dependency: "a plugin that requires it",
};

export function selectionLines(selection: Selection | undefined): Line[] {
  if (selection === undefined) {
    return [];
  }
  const { state, origins, reasons } = selection;
  const wanting = origins.map((origin) => ORIGIN_WORDS[origin]).join(" and by ");
  const hints = new Set(reasons.map(({ hint }) => advice(hint)));
  return [
    [
      "Selection: ",
      styled(state === "selected" ? "green" : "yellow", state),
      wanting === "" ? "." : `. Wanted by ${wanting}.`,
    ],
    ...indented([...reasons.map(({ message }) => message), ...hints]),
  ];
}
