import { join } from "node:path";
import type { Command } from "../programs.ts";
import { installClient } from "./install.ts";

interface Pinned {
  packageName: string;
  version: string;
  /** Install scripts are not run, so a native program is taken from its platform's package. */
  program: string;
}

const PLATFORM = `linux-${process.arch}`;

/** The real agents that are tested, by the names that `plugseal link` takes. */
export const PINNED = {
  claude: {
    packageName: "@anthropic-ai/claude-code",
    version: "2.1.358",
    program: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
  },
  codex: { packageName: "@openai/codex", version: "0.177.4", program: ".bin/codex" },
  gemini: { packageName: "@google/gemini-cli", version: "0.72.0", program: ".bin/gemini" },
  opencode: {
    packageName: "opencode-ai",
    version: "1.19.5",
    program: `opencode-${PLATFORM}/bin/opencode`,
  },
  copilot: {
    packageName: "@github/copilot",
    version: "1.0.102",
    program: `@github/copilot-${PLATFORM}/copilot`,
  },
} satisfies Record<string, Pinned>;

export type AgentId = keyof typeof PINNED;

/** Installs the agent on first use. */
export async function agentCommand(id: AgentId): Promise<Command> {
  const { program, ...pinned } = PINNED[id];
  const path = join(await installClient({ id, ...pinned }), program);
  return program.startsWith(".bin/") ? [process.execPath, path] : [path];
}
