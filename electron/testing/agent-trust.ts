import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { codexHookHash } from "../engine/agents/codex-trust.ts";
import { ADAPTERS } from "../engine/agents/table.ts";
import type { Workspace } from "../engine/base/workspace.ts";
import { writeFiles } from "./scratch.ts";

/** What Codex's config holds once the user has trusted the project and each of its hooks. */
export function codexTrustOf({ root }: Workspace) {
  const file = join(root, ".codex", "hooks.json");
  const { hooks = {} } = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
  const state = Object.entries<object[]>(hooks).flatMap(([event, groups]) =>
    groups.map((group, index) => [
      `${file}:${event.replace(/\B[A-Z]/g, "_$&").toLowerCase()}:${index}:0`,
      { trusted_hash: codexHookHash(event, group) },
    ]),
  );
  return {
    projects: { [root]: { trust_level: "trusted" } },
    hooks: { state: Object.fromEntries(state) },
  };
}

/** Answers yes to each agent's questions about this project. */
export function trustInAgents(workspace: Workspace) {
  const { root } = workspace;
  const key = root.replaceAll("\\", "/");
  writeFiles(homedir(), {
    ".claude.json": JSON.stringify({ projects: { [key]: { hasTrustDialogAccepted: true } } }),
    ".gemini/trustedFolders.json": JSON.stringify({ [root]: "TRUST_FOLDER" }),
    ".copilot/config.json": JSON.stringify({ trustedFolders: [root] }),
  });
  writeFiles(ADAPTERS.codex.userFolder(), { "config.toml": stringify(codexTrustOf(workspace)) });
}
