import { randomBytes } from "node:crypto";
import { vi } from "vitest";
import type { Workspace } from "../engine/base/workspace.ts";
import { examine } from "../engine/review/examine.ts";
import { MINIMAL } from "./plugin.ts";
import { packageFolder } from "./scratch.ts";
import { installPackage, open } from "./workspace.ts";

export function stubVaultKey(key = randomBytes(32).toString("base64")) {
  vi.stubEnv("PLUGSEAL_VAULT_KEY", key);
  return key;
}

/** A plugin whose servers `tracker` and `wiki` each take a required TOKEN and an optional REGION. */
export function pluginWithFields({ id = "notes", command = "node", version = "1.0.0" } = {}) {
  const field = (name: string, required: boolean) => ({
    name,
    label: name,
    description: "A value.",
    required,
    secret: required,
  });
  const mcp = ["tracker", "wiki"].map((name) => ({
    name,
    command,
    args: ["server.mjs"],
    permissions: ["mcp.start"],
    credentials: [field("TOKEN", true), field("REGION", false)],
  }));
  const declared = { permissions: ["mcp.start"], contributions: ["mcp"], mcp };
  const manifest = JSON.stringify({ ...MINIMAL, id, version, ...declared });
  return packageFolder(id, { "plugin.json": manifest, "server.mjs": "" });
}

/** Installs a folder with every boundary approved. */
export async function installApproved(workspace: Workspace, folder: string) {
  const opened = await open(folder);
  const { boundaries } = examine(opened);
  await installPackage(workspace, opened, {
    digest: opened.snapshot.digest,
    boundaries,
    publishers: [],
  });
}

/** A Claude Code plugin whose servers' code is sealed, unless `server` says otherwise. */
export function serverPlugin(id: string, names: string[], server = {}, manifest = {}, files = {}) {
  const entry = { command: "node", args: ["server.mjs"], ...server };
  return packageFolder(id, {
    ".claude-plugin/plugin.json": JSON.stringify({ name: id, ...manifest }),
    ".mcp.json": JSON.stringify(Object.fromEntries(names.map((name) => [name, entry]))),
    "server.mjs": "",
    ...files,
  });
}
