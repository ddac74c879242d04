import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Sandbox } from "../support/sandbox.ts";

/** Where the project was when `state-v1` was written. Never change that folder: add another. */
export const OLD_PROJECT = "/example/project";
export const VAULT_KEY = Buffer.alloc(32, 9);

export function workspaceKey(root: string): string {
  return createHash("sha256").update(root).digest("hex").slice(0, 32);
}

/** Copies the stored files into the sandbox. Only the paths in them are changed. */
export function restoreStoredState(sandbox: Sandbox): void {
  const moved = (text: string) =>
    text
      .replaceAll(OLD_PROJECT, sandbox.project)
      .replaceAll("/example/home", sandbox.home)
      .replaceAll(workspaceKey(OLD_PROJECT), workspaceKey(sandbox.project));
  const targets = { home: sandbox.plugsealHome, project: sandbox.project };
  for (const [name, target] of Object.entries(targets)) {
    const folder = join(import.meta.dirname, "state-v1", name);
    const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
    for (const entry of entries.filter((each) => each.isFile())) {
      const path = join(entry.parentPath, entry.name);
      const text = moved(readFileSync(path, "utf8"));
      sandbox.write(target, { [moved(relative(folder, path))]: text });
    }
  }
  sandbox.env.PLUGSEAL_VAULT_KEY = VAULT_KEY.toString("base64");
}
