import { TaskFailure } from "../task-failure.ts";
import type { Machine } from "./machine.ts";
import { runSession, type Session, type SessionOptions } from "./session.ts";

export interface ClaudeOptions extends SessionOptions {
  /** Plugins to load by hand. */
  pluginDirs?: string[];
  /** The tools that need no permission. Nobody is there to ask, so any other is refused. */
  allow?: string[];
}

/** What Claude Code says it has loaded. Names are sorted. */
interface Loaded {
  skills: string[];
  commands: string[];
  agents: string[];
  tools: string[];
  servers: { name: string; status: string }[];
  plugins: { name: string; path: string }[];
}

export interface ClaudeSession extends Session {
  init: Loaded;
  /** Each line of the output, parsed. */
  events: Record<string, unknown>[];
}

const ALLOWED = ["Bash", "Read", "Edit", "Write", "Skill", "Agent"];

export async function claudeSession(
  machine: Machine,
  options: ClaudeOptions = {},
): Promise<ClaudeSession> {
  const { prompt = "Hello", pluginDirs = [], allow = ALLOWED } = options;
  const args = [
    ...["-p", prompt, "--output-format", "stream-json", "--verbose"],
    ...pluginDirs.map((folder) => `--plugin-dir=${folder}`),
    ...allow.map((tool) => `--allowedTools=${tool}`),
    ...(options.args ?? []),
  ];
  const session = await runSession(machine, options, (url) => {
    const env = { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "scripted", ...options.env };
    return machine.agent("claude", args, { ...options, env });
  });
  const lines = session.stdout.split("\n").filter((line) => line.startsWith("{"));
  const events = lines.map((line) => JSON.parse(line));
  const init = events.find(({ subtype }) => subtype === "init");
  if (init === undefined) {
    throw new TaskFailure(`Claude Code did not start:\n${session.stdout}${session.stderr}`);
  }
  return {
    ...session,
    events,
    init: {
      skills: init.skills.toSorted(),
      commands: init.slash_commands.toSorted(),
      agents: init.agents.toSorted(),
      tools: init.tools.toSorted(),
      servers: init.mcp_servers,
      plugins: init.plugins,
    },
  };
}
