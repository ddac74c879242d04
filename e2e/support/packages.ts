import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Sandbox } from "./sandbox.ts";

export function skillText(name: string, description = "Helps.", body = "Be brief."): string {
  return `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n`;
}

/** Where the sandbox's project keeps an extension. */
export function installedAt(sandbox: Sandbox, kind: "skill" | "plugin", id: string): string {
  return join(sandbox.project, ".codeagent", `${kind}s`, id);
}

export function editManifest(folder: string, edit: (manifest: any) => void): void {
  const path = join(folder, "plugin.json");
  const manifest = JSON.parse(readFileSync(path, "utf8"));
  edit(manifest);
  writeFileSync(path, JSON.stringify(manifest, null, 2));
}

/** Runs a command that has to succeed, and returns its JSON. */
export async function cliJson(sandbox: Sandbox, ...args: string[]): Promise<any> {
  const { code, stdout, json } = await sandbox.cli(...args, "--json");
  expect(code, stdout).toBe(0);
  return json;
}

/** Imports and enables a package from the CLI, and returns its digest. */
export async function install(sandbox: Sandbox, source: string): Promise<string> {
  const { digest } = await cliJson(sandbox, "review", source);
  await cliJson(sandbox, "install", source, "--accept", digest);
  return digest;
}

/** Each id's status as the CLI sees it, which is to say as it is on disk. */
export async function statuses(sandbox: Sandbox): Promise<Record<string, string>> {
  const { extensions } = await cliJson(sandbox, "list");
  return Object.fromEntries(extensions.map(({ id, status }: any) => [id, status]));
}

/** Signs a plugin with a new key, and returns the key's fingerprint. */
export async function signWithNewKey(sandbox: Sandbox, folder: string, name: string) {
  const key = join(sandbox.root, `${name}.key`);
  const { fingerprint } = await cliJson(sandbox, "keygen", key);
  await cliJson(sandbox, "sign", folder, "--key", key);
  return fingerprint as string;
}
