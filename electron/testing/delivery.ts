import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { DeliveryPlan } from "../../shared/delivery.ts";
import { enableWithin } from "../engine/api/decisions/enable.ts";
import { transact } from "../engine/api/transact.ts";
import { openInstalled } from "../engine/state/workspace/installed.ts";
import { SlotIndex } from "../engine/trust/find.ts";
import { fullManifest } from "./plugin.ts";
import { packageFolder } from "./scratch.ts";

export function git(folder: string, ...args: string[]) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  return execFileSync("git", [...identity, ...args], {
    cwd: folder,
    encoding: "utf8",
    stdio: "pipe",
  });
}

/** Every folder and file outside `.codeagent` and Plugseal's home, with each file's text. */
export function contentsOf(folder: string) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return Object.fromEntries(
    paths
      .filter((path) => !/^\.(codeagent|plugseal)/.test(path))
      .map((path) => {
        const full = join(folder, path);
        return [path, lstatSync(full).isFile() ? readFileSync(full, "utf8") : null];
      }),
  );
}

export function stepsOf({ steps }: DeliveryPlan) {
  return steps.map(({ action, path }) => `${action} ${path}`);
}

/** A plugin with a skill, a command, an agent and instructions. */
export function notesPlugin() {
  return packageFolder("notes", {
    "plugin.json": JSON.stringify(fullManifest()),
    "server.mjs": "",
  });
}

/** Approves what is installed now. */
export function enableInstalled(workspace, name: string) {
  return transact(workspace, async (transaction) => {
    const slot = new SlotIndex(workspace, transaction.ledger).require(name);
    const { digest } = (await openInstalled(workspace, slot)).snapshot;
    return enableWithin(transaction, slot, { digest, boundaries: [], publishers: [] });
  });
}
