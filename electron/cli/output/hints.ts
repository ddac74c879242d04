import { type Hint, hintText } from "../../../shared/hint.ts";

let flags: string[] = [];

export function aimHintsWith(workspaceFlags: string[]): void {
  flags = workspaceFlags;
}

/** Each command gets the user's `-C` or `--global`, so that pasting it acts on the same workspace. */
export function advice(hint: Hint): string {
  return hintText(hint, flags);
}
