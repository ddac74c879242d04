import { checkPlugin } from "./opencode-plugin.ts";

/** When Plugseal checks its deliveries: a session starts, a prompt is sent, a skill is used. */
export type Moment = "start" | "prompt" | "use";

/** Where an agent lets Plugseal check what it is about to give the model. */
export interface CheckPoints {
  /** Its name for each moment. */
  events: { start: string; prompt: string; use?: string };
  /** The tool with which its model uses a skill. */
  skillTool?: string;
  /** Set if it reads skills after the start check: by itself, or when asked to. */
  rereadsSkills?: "always" | "on request";
  /** Set if a prompt does not wait for the start check, and so has to do its work too. */
  startsInBackground?: boolean;
  /** What can reach the model unchecked, to follow the agent's name. */
  gap?: string;
  /** For an agent that runs no other hooks of Plugseal's. */
  dialect?: CheckDialect;
}

export interface CheckDialect {
  /** An item of `hooks.<event>`. `tool` limits it to calls of that tool. */
  item?(command: string, seconds: number, tool?: string): object;
  /** Else the text of a JavaScript module that runs the commands. */
  module?(commandFor: (event: string) => string): string;
  /** The `version` without which it does not read the file. */
  version?: number;
  stop(moment: Moment, reason: string): object;
  /** Absent if it shows the user nothing from a hook that lets things pass. */
  tell?(message: string): object;
}

export const CLAUDE_CHECKS: CheckPoints = {
  events: { start: "SessionStart", prompt: "UserPromptSubmit", use: "PreToolUse" },
  skillTool: "Skill",
  rereadsSkills: "on request",
};

const READS_AS_A_FILE =
  "does not say when its model opens a skill, so an edit during a turn is found only at the next prompt.";

export const CODEX_CHECKS: CheckPoints = {
  events: { start: "SessionStart", prompt: "UserPromptSubmit" },
  rereadsSkills: "always",
  gap: READS_AS_A_FILE,
};

export const GEMINI_CHECKS: CheckPoints = {
  events: { start: "SessionStart", prompt: "BeforeAgent", use: "BeforeTool" },
  skillTool: "activate_skill",
  dialect: {
    item: (command, seconds, matcher) => ({
      matcher,
      hooks: [{ name: "plugseal", type: "command", command, timeout: seconds * 1000 }],
    }),
    stop: (_moment, reason) => ({ decision: "deny", reason }),
    tell: (systemMessage) => ({ systemMessage }),
  },
};

export const COPILOT_CHECKS: CheckPoints = {
  events: { start: "sessionStart", prompt: "userPromptSubmitted", use: "preToolUse" },
  skillTool: "skill",
  startsInBackground: true,
  gap: "is checked in its CLI. In an editor it may load an edited file before Plugseal puts it back.",
  dialect: {
    item: (command, timeoutSec, matcher) => ({
      type: "command",
      matcher,
      [process.platform === "win32" ? "powershell" : "bash"]: command,
      timeoutSec,
    }),
    version: 1,
    stop: (moment, reason) =>
      moment === "use"
        ? { permissionDecision: "deny", permissionDecisionReason: reason }
        : { decision: "block", reason },
  },
};

export const CURSOR_CHECKS: CheckPoints = {
  events: { start: "sessionStart", prompt: "beforeSubmitPrompt" },
  startsInBackground: true,
  gap: READS_AS_A_FILE,
  dialect: {
    item: (command, timeout) => ({ command, timeout }),
    version: 1,
    stop: (_moment, reason) => ({ continue: false, user_message: reason }),
  },
};

export const OPENCODE_CHECKS: CheckPoints = {
  events: { start: "load", prompt: "chat.message", use: "tool.execute.before" },
  skillTool: "skill",
  rereadsSkills: "always",
  dialect: { module: checkPlugin, stop: (_moment, reason) => ({ reason }) },
};

export function momentOf(
  { events, skillTool }: CheckPoints,
  event: string | undefined,
  tool: unknown,
): Moment | undefined {
  if (event === events.start) {
    return "start";
  }
  if (event === events.prompt) {
    return "prompt";
  }
  return event !== undefined && event === events.use && tool === skillTool ? "use" : undefined;
}
