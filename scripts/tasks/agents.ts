import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Client } from "../agents/client.ts";
import { codex } from "../agents/codex.ts";
import { deliveryJourney } from "../agents/delivery-journey.ts";
import { gemini } from "../agents/gemini.ts";
import { hookJourney } from "../agents/hook-journey.ts";
import { installClient } from "../agents/install.ts";
import { opencode } from "../agents/opencode.ts";
import { createSandbox, requireIsolation, type Sandbox } from "../agents/sandbox.ts";
import { buildTargets } from "../build/targets.ts";
import type { Command } from "../programs.ts";
import { TaskFailure } from "../task-failure.ts";

type Journey = (sandbox: Sandbox) => Promise<void>;

const clients = [codex, gemini, opencode];

function clientNamed(name: string): Client {
  const client = clients.find(({ id }) => id === name);
  if (client === undefined) {
    const names = clients.map(({ id }) => id).join(", ");
    throw new TaskFailure(`There is no test for "${name}". Agents: ${names}.`);
  }
  return client;
}

function journeysOf(client: Client): Record<string, Journey> {
  return {
    project: (sandbox) => deliveryJourney(client, sandbox, "project"),
    Personal: (sandbox) => deliveryJourney(client, sandbox, "Personal"),
    ...(client === codex && { hooks: hookJourney }),
  };
}

/** The folder of a journey that fails is kept. */
async function passes(journey: Journey, client: Command): Promise<boolean> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "plugseal-agents-")));
  try {
    await journey(createSandbox(folder, client));
  } catch (error) {
    if (!(error instanceof TaskFailure)) {
      throw error;
    }
    console.log(`  FAILED  ${error.message}\n  Its files are in ${folder}`);
    return false;
  }
  rmSync(folder, { recursive: true, force: true });
  return true;
}

export async function run(args: string[]): Promise<number> {
  const chosen = args.length > 0 ? args.map(clientNamed) : clients;
  requireIsolation();
  await buildTargets(["cli"]);
  let allPassed = true;
  for (const client of chosen) {
    const command = client.command(await installClient(client));
    for (const [name, journey] of Object.entries(journeysOf(client))) {
      console.log(`\n${client.packageName} ${client.version}, ${name}`);
      allPassed = (await passes(journey, command)) && allPassed;
    }
  }
  return allPassed ? 0 : 1;
}
