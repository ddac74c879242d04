import type { Contribution } from "./extension.ts";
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

function nameOf({ id }: Boundary, hook: Contribution | undefined): string {
  if (hook?.kind === "hook") {
    return `hook that runs ${OCCASIONS.get(hook.event) ?? `on ${hook.event} events`}`;
  }
  const [kind = "", ...rest] = id.split(":");
  const noun = NOUNS.get(kind) ?? kind;
  return rest.length === 0 || kind === "active-content" ? noun : `${noun} ${rest.join(":")}`;
}

export function namedParts({ boundaries, contributions, scripts }: Review): NamedPart[] {
  const hooks = new Map(
    contributions.filter(({ kind }) => kind === "hook").map((each) => [`hook:${each.name}`, each]),
  );
  const totals = new Map<string, number>();
  const numbered = boundaries.map((boundary) => {
    const name = nameOf(boundary, hooks.get(boundary.id));
    const place = (totals.get(name) ?? 0) + 1;
    totals.set(name, place);
    return { boundary, name, place };
  });
  return numbered.map(({ boundary, name, place }) => ({
    boundary,
    name: totals.get(name) === 1 ? name : `${name} (${place} of ${totals.get(name)})`,
    saysAll: "command" in (hooks.get(boundary.id) ?? {}),
    scripts: scripts[boundary.id] ?? [],
  }));
}
