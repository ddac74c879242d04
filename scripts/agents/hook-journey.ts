import { askCodex } from "./app-server.ts";
import { check } from "./check.ts";
import { codex } from "./codex.ts";
import type { Sandbox } from "./sandbox.ts";

interface Hook {
  key: string;
  eventName: string;
  currentHash: string;
  trustStatus: string;
}

async function hooksIn(sandbox: Sandbox): Promise<Hook[]> {
  const { data } = await askCodex<{ data: { hooks: Hook[] }[] }>(sandbox, "hooks/list", {
    cwds: [sandbox.project],
  });
  return data.flatMap(({ hooks }) => hooks);
}

/** Has Codex record the hashes in its own config, as trusting them in `/hooks` does. */
async function trust(sandbox: Sandbox, hooks: Hook[]): Promise<void> {
  const value = Object.fromEntries(
    hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
  );
  await askCodex(sandbox, "config/batchWrite", {
    edits: [{ keyPath: "hooks.state", value, mergeStrategy: "upsert" }],
  });
}

/** Linking registers the dispatcher, but only the user, in Codex, can make Codex run it. */
export async function hookJourney(sandbox: Sandbox): Promise<void> {
  async function sees(step: string, expected: string[]): Promise<void> {
    const guards = (await hooksIn(sandbox)).filter(({ eventName }) => eventName === "preToolUse");
    const statuses = guards.map(({ trustStatus }) => trustStatus);
    check(step, statuses, expected);
  }

  codex.prepare(sandbox, "project");
  sandbox.plugseal(["link", "codex"]);
  await sees("link", ["untrusted"]);

  await trust(sandbox, await hooksIn(sandbox));
  await sees("trust in Codex", ["trusted"]);

  sandbox.plugseal(["sync"]);
  await sees("sync", ["trusted"]);

  sandbox.plugseal(["unlink", "codex"]);
  await sees("unlink", []);
}
