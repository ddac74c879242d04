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
  /** Whether a matcher of plain names is a list of whole names, and no regular expression. */
  exactMatchers: boolean;
  /** Whether a hook can have the user asked about a call, and so offer other input for it. */
  asks: boolean;
  replacesOutput: boolean;
}

export const CLAUDE_HOOKS: HookAbilities = {
  events: EVENT_NAMES,
  unseenTools: ["EndConversation"],
  exactMatchers: true,
  asks: true,
  replacesOutput: true,
};

export const CODEX_HOOKS: HookAbilities = {
  events: COMMON_EVENT_NAMES,
  trustStep:
    "Codex needs its own trust step: it skips Plugseal's hooks until you trust them in /hooks.",
  unseenTools: ["WebSearch"],
  toolSynonyms: new Map([["apply_patch", ["Edit", "Write"]]]),
  exactMatchers: false,
  // It lets a call through that a hook asks about.
  asks: false,
  replacesOutput: false,
};
