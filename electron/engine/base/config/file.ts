import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import { dirname, resolve } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { removeFile, retryWhileHeld } from "../files/retry.ts";
import { stagingPath } from "../files/staging.ts";
import { ifPresent } from "../files/system-error.ts";
import { invalidConfig } from "./invalid.ts";

const MAX_MIB = 16;

function requireWithinLimit(path: string, bytes: number): void {
  if (bytes > MAX_MIB * 1024 * 1024) {
    const message = `${path} is past the limit of ${MAX_MIB} MiB for a configuration file.`;
    throw new Refusal("limit-exceeded", message, "Remove what it no longer needs, and try again.");
  }
}

/** The text with its BOM, so that it can be written back as it was. Undefined if there is none. */
export function readConfig(path: string): string | undefined {
  const stats = ifPresent(() => fs.statSync(path));
  if (stats === undefined) {
    return undefined;
  }
  if (!stats.isFile()) {
    throw invalidConfig(path, "This is not a regular file.", "Move it away, and try again.");
  }
  requireWithinLimit(path, stats.size);
  const bytes = fs.readFileSync(path);
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw invalidConfig(path, "The file is not UTF-8 text.", "Save it with the UTF-8 encoding.");
  }
  return bytes.toString("utf8");
}

/** A link that arrived with a clone could point at any file of the user's. */
function targetOf(path: string, followLink: boolean): string {
  if (!ifPresent(() => fs.lstatSync(path))?.isSymbolicLink()) {
    return path;
  }
  if (!followLink) {
    const message = `${path} is a symbolic link, and Plugseal does not write through it.`;
    throw new Refusal("unsafe-path", message, "Replace the link with a file, and try again.");
  }
  const named = resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path));
  return ifPresent(() => fs.realpathSync(path)) ?? named;
}

function requireUnchanged(path: string, expected: string | undefined): void {
  if (readConfig(path) !== expected) {
    const message = `${path} was edited by another program just now, and was left as it is.`;
    throw new Refusal("source-changed", message, "Try again.");
  }
}

function stage(staged: string, text: string, target: string): void {
  const mode = ifPresent(() => fs.statSync(target).mode & 0o777);
  fs.mkdirSync(dirname(staged), { recursive: true });
  const newMode = text.startsWith("#!") ? 0o777 : 0o666;
  fs.writeFileSync(staged, text, { mode: mode ?? newMode, flag: "wx", flush: true });
  if (mode !== undefined) {
    // The umask has had its say on the new file.
    fs.chmodSync(staged, mode);
  }
}

/**
 * Replaces the file if it still holds `expected`. Undefined stands for no file, on either side.
 * `followLink` writes through a symbolic link, as people who keep dotfiles need.
 */
export async function swapConfig(
  path: string,
  expected: string | undefined,
  next: string | undefined,
  { followLink = false }: { followLink?: boolean } = {},
): Promise<void> {
  requireUnchanged(path, expected);
  if (next === expected) {
    return;
  }
  const target = targetOf(path, followLink);
  const staged = stagingPath(dirname(target));
  try {
    if (next !== undefined) {
      requireWithinLimit(path, Buffer.byteLength(next));
      stage(staged, next, target);
    }
    // Agents do not take our lock, so the comparison comes just before each attempt.
    retryWhileHeld(() => {
      requireUnchanged(path, expected);
      if (next === undefined) {
        fs.unlinkSync(target);
      } else {
        fs.renameSync(staged, target);
      }
    });
  } finally {
    removeFile(staged);
  }
}
