import { createHash } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { identityOf } from "../../electron/engine/base/files/identity.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** Where the project is in each `state-v*`. Never change those folders: add another. */
export const OLD_PROJECT = "/example/project";
export const VAULT_KEY = Buffer.alloc(32, 9);

export function workspaceKey(root: string): string {
  return createHash("sha256").update(root).digest("hex").slice(0, 32);
}

/** Copies the stored files into the sandbox. Only what names the project's folder is changed. */
export function restoreStoredState(sandbox: Sandbox, version = 1): void {
  const [oldKey, key] = [workspaceKey(OLD_PROJECT), workspaceKey(sandbox.project)];
  const moved = (text: string) =>
    text
      .replaceAll(OLD_PROJECT, sandbox.project)
      .replaceAll("/example/home", sandbox.home)
      .replaceAll(oldKey, key)
      .replaceAll(oldKey.slice(0, 12), key.slice(0, 12))
      .replace(
        /(?<="identity": )\{\s+"device"[^}]+\}/,
        JSON.stringify(identityOf(sandbox.project)),
      );
  const targets = { home: sandbox.plugsealHome, project: sandbox.project };
  for (const [name, target] of Object.entries(targets)) {
    const folder = join(import.meta.dirname, `state-v${version}`, name);
    const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
    for (const entry of entries.filter((each) => each.isFile())) {
      const path = join(entry.parentPath, entry.name);
      const place = moved(relative(folder, path));
      sandbox.write(target, { [place]: moved(readFileSync(path, "utf8")) });
      chmodSync(join(target, place), statSync(path).mode);
    }
  }
  sandbox.env.PLUGSEAL_VAULT_KEY = VAULT_KEY.toString("base64");
}
