import { type Hint, hintText, jsonWithHints } from "../../../shared/hint.ts";

let flags: string[] = [];

export function aimHintsWith(workspaceFlags: string[]): void {
  flags = workspaceFlags;
}

/** Each command gets the user's `-C` or `--global`, so that pasting it acts on the same workspace. */
export function advice(hint: Hint): string {
  return hintText(hint, flags);
}

export function adviceJson(value: object): string {
  return jsonWithHints(value, flags);
}
