import type { HookContribution } from "./hook.ts";
import type { Boundary, Review } from "./review.ts";

/** A boundary, in the words of someone who has never heard of one. */
export interface NamedPart {
  boundary: Boundary;
  /** Fits after "the", as `hook that runs when a session starts`. No other part has the same. */
  name: string;
  /** Whether the name says all that the boundary's summary does. */
  saysAll: boolean;
  /** The files of the package that its command names. */
  scripts: string[];
}

const OCCASIONS = new Map([
  ["SessionStart", "when a session starts"],
  ["SessionEnd", "when a session ends"],
  ["UserPromptSubmit", "when you send a prompt"],
  ["PreToolUse", "before a tool is used"],
  ["PostToolUse", "after a tool is used"],
  ["PostToolUseFailure", "after a tool fails"],
  ["PermissionRequest", "when your agent asks for permission"],
  ["Notification", "when your agent notifies you"],
  ["Stop", "when your agent finishes an answer"],
  ["SubagentStart", "when a sub-agent starts"],
  ["SubagentStop", "when a sub-agent finishes"],
  ["PreCompact", "before the conversation is compacted"],
  ["PostCompact", "after the conversation is compacted"],
]);

const NOUNS = new Map([
  ["mcp", "server"],
  ["lsp", "language server"],
  ["bin", "programs in bin/"],
  ["native-code", "native code"],
  ["hook-module", "hook module"],
  ["active-content", "commands and settings in its prompts"],
  ["instruction", "instructions"],
]);

/** A vendor's hook is named for its event and its script, as `hook:SessionStart-run-hook.2`. */
const VENDOR_HOOK = /^hook:([A-Z][A-Za-z]+)-(.+)$/;

/** Fits after "runs", as `when a session starts`. */
export function occasionOf(event: string): string {
  return OCCASIONS.get(event) ?? `on ${event} events`;
}

function hookName(event: string): string {
  return `hook that runs ${occasionOf(event)}`;
}

/** What people read in place of a boundary's id. It fits after "the", and is as unique as the id. */
export function partName(id: string): string {
  const [, event, script] = VENDOR_HOOK.exec(id) ?? [];
  if (event !== undefined) {
    return `${hookName(event)} (${script})`;
  }
  const [kind = "", ...rest] = id.split(":");
  const noun = NOUNS.get(kind) ?? kind;
  return rest.length === 0 ? noun : `${noun} ${rest.join(":")}`;
}

/** For the start of a line, as `The server tracker`. */
export function partTitle(id: string): string {
  return `The ${partName(id)}`;
}

/** With the whole review at hand, the only hook of an event needs no more than that event. */
export function namedParts({ boundaries, contributions, scripts }: Review): NamedPart[] {
  const hooks = new Map<string, HookContribution>();
  const totals = new Map<string, number>();
  for (const hook of contributions.filter((each) => each.kind === "hook")) {
    hooks.set(`hook:${hook.name}`, hook);
    totals.set(hook.event, (totals.get(hook.event) ?? 0) + 1);
  }
  return boundaries.map((boundary) => {
    const hook = hooks.get(boundary.id);
    return {
      boundary,
      name: hook && totals.get(hook.event) === 1 ? hookName(hook.event) : partName(boundary.id),
      saysAll: hook !== undefined && "command" in hook,
      scripts: scripts[boundary.id] ?? [],
    };
  });
}
