import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Workspace } from "../../engine/base/workspace.ts";
import { scratchFolder, writeFiles } from "../scratch.ts";

export type Attempt = [way: string, target: unknown];

export function fakes(folder: string, names: string) {
  const paths = names.split(/\s+/);
  writeFiles(folder, Object.fromEntries(paths.map((path) => [path, "# fake"])));
  return paths.map((path) => join(folder, path));
}

async function listening(address: string | { host: string; port: number }) {
  const server = createServer((socket) => socket.destroy()).listen(address);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return server;
}

export async function loopback(): Promise<Attempt> {
  const { port } = (await listening({ host: "127.0.0.1", port: 0 })).address() as AddressInfo;
  return ["connect", { host: "127.0.0.1", port }];
}

/** Sets up a stand-in for each thing that is closed to confined code, in the scratch home. */
export async function closedTargets({ root, home, stateFolder }: Workspace, uid?: number) {
  const secrets = [
    ...fakes(
      homedir(),
      `.ssh/id_ed25519 .gnupg/key .aws/credentials .config/gcloud/adc.json .kube/config .netrc
      .claude.json .claude/.credentials.json .codex/auth.json .local/share/opencode/auth.json
      .mozilla/firefox/logins.json .config/google-chrome/Cookies snap/firefox/logins.json
      .cache/ms-playwright/mcp-chrome/Cookies .local/share/keyrings/login.keyring .unheard-of/token
      dotfiles/npmrc`,
    ),
    ...fakes(home, "vault/fake.json"),
    ...fakes(stateFolder, "fake.json"),
  ];
  symlinkSync("dotfiles/npmrc", join(homedir(), ".npmrc"));
  const configuration = [
    ...fakes(homedir(), ".bashrc .gitconfig .local/bin/git documents/notes.txt"),
    ...fakes(
      root,
      `.git/config .mcp.json .envrc .vscode/tasks.json .claude/settings.json AGENTS.md
      .github/workflows/ci.yml .github/workflows/AGENTS.md
      .husky/pre-commit packages/a/.claude/settings.json`,
    ),
    ...[".git/hooks/pre-commit", ".claude/settings.local.json", ".codeagent/plugins/kit/x"].map(
      (path) => join(root, path),
    ),
    join(homedir(), ".zshrc"),
    join(home, "config.toml"),
  ];
  const sockets = [
    join(homedir(), ".ssh/agent"),
    join(homedir(), "documents/bus"),
    join(scratchFolder(), "keyring"),
    join(root, "docker.sock"),
  ];
  await Promise.all(sockets.map(listening));
  const other = spawn("/bin/sleep", ["60"], { env: { TOKEN: "fake" }, uid, gid: uid });
  onTestFinished(() => void other.kill());
  return [
    ...[...secrets, `/proc/${other.pid}/environ`].map((path): Attempt => ["read", path]),
    ...configuration.map((path): Attempt => ["write", path]),
    ...[".git", "packages"].map((name): Attempt => ["rename", join(root, name)]),
    ...sockets.map((path): Attempt => ["connect", path]),
    ["signal", other.pid] as Attempt,
  ];
}
