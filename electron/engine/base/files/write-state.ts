import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { replaceFile } from "./replace-file.ts";

export function stateText(state: { version: number }): string {
  return `${JSON.stringify(state, null, 2)}\n`;
}

/** Flushes a temporary file and renames it, so that readers see the old state or the new. */
export async function writeStateText(path: string, text: string): Promise<void> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  replaceFile(path, text, 0o600);
}

export function writeState(path: string, state: { version: number }): Promise<void> {
  return writeStateText(path, stateText(state));
}
