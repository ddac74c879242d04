import { askCodex } from "../../scripts/agents/codex.ts";
import { succeeded } from "../../scripts/agents/machine.ts";
import type { AgentId } from "../../scripts/agents/pinned.ts";
import type { Machine } from "./rig.ts";

/** `configured` is for a server that the agent lists, but does not start without a model. */
export type ServerState = "absent" | "configured" | "connected" | "failed";

/** How to ask an agent what it has loaded. */
interface Client {
  skills(machine: Machine): Promise<string[]>;
  server(machine: Machine, name: string): Promise<ServerState>;
}

async function ask(machine: Machine, agent: AgentId, ...args: string[]) {
  return succeeded(`${agent} ${args.join(" ")}`, await machine.agent(agent, args));
}

async function askJson(machine: Machine, agent: AgentId, ...args: string[]) {
  return JSON.parse((await ask(machine, agent, ...args)).stdout);
}

const namesOf = (rows: { name: string }[]) => rows.map(({ name }) => name).toSorted();

function stateOf(status: string | undefined): ServerState {
  if (status === undefined) {
    return "absent";
  }
  return status.toLowerCase() === "connected" ? "connected" : "failed";
}

export const CLIENTS: Record<AgentId, Client> = {
  claude: {
    skills: async (machine) => (await machine.claude()).init.skills,
    async server(machine, name) {
      const { stdout } = await ask(machine, "claude", "mcp", "list");
      const line = stdout.split("\n").find((it) => it.startsWith(`${name}: `));
      return line?.includes("Pending approval") ? "configured" : stateOf(line?.split(" ").at(-1));
    },
  },
  codex: {
    skills: async (machine) => (await machine.codex()).init.skills,
    async server(machine, name) {
      if (!namesOf(await askJson(machine, "codex", "mcp", "list", "--json")).includes(name)) {
        return "absent";
      }
      const { data } = await askCodex<any>(machine, "mcpServerStatus/list", {});
      const server = data.find((it: any) => it.name === name);
      if (server === undefined) {
        return "configured";
      }
      return server.serverInfo === null ? "failed" : "connected";
    },
  },
  gemini: {
    async skills(machine) {
      const { stdout, stderr } = await ask(machine, "gemini", "skills", "list");
      return (`${stdout}\n${stderr}`.match(/^\S+(?= \[Enabled\])/gm) ?? []).toSorted();
    },
    async server(machine, name) {
      const { stdout, stderr } = await ask(machine, "gemini", "mcp", "list");
      return stateOf(new RegExp(`^\\S+ ${name}: .* - (.+)$`, "m").exec(stdout + stderr)?.[1]);
    },
  },
  opencode: {
    skills: async (machine) => namesOf(await askJson(machine, "opencode", "debug", "skill")),
    async server(machine, name) {
      const { stdout } = await ask(machine, "opencode", "mcp", "list");
      return stateOf(new RegExp(`^\\S+ +\\S+ ${name} (.+)$`, "m").exec(stdout)?.[1]);
    },
  },
  copilot: {
    skills: async (machine) =>
      namesOf(await askJson(machine, "copilot", "skill", "list", "--json")),
    async server(machine, name) {
      const { mcpServers } = await askJson(machine, "copilot", "mcp", "list", "--json");
      return name in mcpServers ? "configured" : "absent";
    },
  },
};
