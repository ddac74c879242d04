import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { exists } from "../../base/files/exists.ts";
import { replaceFile } from "../../base/files/replace-file.ts";
import { ifPresent } from "../../base/files/system-error.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import type { ChangeLog } from "./log.ts";

/** Replaces a text file as a step of a change. `mode` is for a file that only its owner may read. */
export async function rewriteFile(
  log: ChangeLog,
  path: string,
  text: string,
  mode?: 0o600,
): Promise<void> {
  if (!exists(dirname(path))) {
    log.note({ kind: "made-folder", path: dirname(path) });
    mkdirSync(dirname(path), { recursive: true, mode: mode && 0o700 });
  }
  const before = ifPresent(() => readFileSync(path, "utf8"));
  log.note({ kind: "rewritten", path, before, afterHash: sha256(text) });
  replaceFile(path, text, mode);
}
