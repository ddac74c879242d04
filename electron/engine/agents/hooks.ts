import { COMMON_EVENT_NAMES, EVENT_NAMES } from "./events.ts";

/** How an agent runs hooks. */
export interface HookAbilities {
  events: string[];
  /** Set if it skips an entry until the user has trusted it: what to tell the user. */
  trustStep?: string;
  /** Tools that it calls without telling any hook. */
  unseenTools: string[];
  /** What else a matcher may call one of its tools. */
  toolSynonyms?: Map<string, string[]>;
  /** A matcher that fits this is a list of whole names, and no regular expression. */
  nameList: RegExp;
  /** Whether it runs the hooks of a plugin that it was given whole. */
  runsPlugins: boolean;
  /** Whether it takes context for the model from a hook on a stop. */
  stopContext: boolean;
  /** Whether a hook can have the user asked about a call, and so offer other input for it. */
  asks: boolean;
  /** Whether exit status 2 is a failure, and no denial, when standard error is empty. */
  needsReason: boolean;
  replacesOutput: boolean;
  /** The event, and the answer to it, that keep it from asking about a call. Its own rules still hold. */
  skipQuestion: { event: string; answer: object };
  /** Whether a project's entry for a server adds to the user's, and does not hide it. */
  mergesServers: boolean;
  /** Whether a call's event says which kind of config the server is from. */
  namesServerSource: boolean;
  /** The variable that tells a hook where the session began, if its shell can leave that folder. */
  projectVariable?: string;
  /**
   * What it takes from the main checkout in a git worktree. `settings`: hooks and plugins, from the
   * top folder. `hooks`: those of the same folder there, once the worktree has the agent's folder.
   */
  inWorktree?: "settings" | "hooks";
}

export const CLAUDE_HOOKS: HookAbilities = {
  events: EVENT_NAMES,
  unseenTools: ["EndConversation"],
  nameList: /^[\w|, -]+$/,
  runsPlugins: true,
  stopContext: true,
  asks: true,
  needsReason: false,
  replacesOutput: true,
  // A later yes, to PermissionRequest, would also answer for the user's ask rules and for guards.
  skipQuestion: {
    event: "PreToolUse",
    answer: {
      permissionDecision: "allow",
      permissionDecisionReason: "Plugseal decides this call.",
    },
  },
  mergesServers: false,
  namesServerSource: true,
  projectVariable: "CLAUDE_PROJECT_DIR",
  inWorktree: "settings",
};

export const CODEX_HOOKS: HookAbilities = {
  events: COMMON_EVENT_NAMES,
  trustStep:
    "Codex needs its own trust step: it skips Plugseal's hooks until you trust them in /hooks.",
  unseenTools: ["WebSearch"],
  toolSynonyms: new Map([["apply_patch", ["Edit", "Write"]]]),
  nameList: /^[\w|]+$/,
  runsPlugins: false,
  stopContext: false,
  // It lets a call through that a hook asks about.
  asks: false,
  needsReason: true,
  replacesOutput: false,
  skipQuestion: { event: "PermissionRequest", answer: { decision: { behavior: "allow" } } },
  mergesServers: true,
  namesServerSource: false,
  inWorktree: "hooks",
};
