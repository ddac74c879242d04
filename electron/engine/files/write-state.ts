import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { replaceFile } from "./replace-file.ts";
import { retryWhileHeld } from "./retry.ts";

/** Flushes a temporary file and renames it, so that readers see the old state or the new. */
export async function writeState(path: string, state: { version: number }): Promise<void> {
  const json = `${JSON.stringify(state, null, 2)}\n`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  await retryWhileHeld(() => replaceFile(path, json, 0o600));
}
