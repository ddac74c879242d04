import type { Extension, Omission } from "../../../shared/extension.ts";

/** An agent profile's tool list reads like a guarantee, and is one only where it is enforced. */
export function unenforcedToolLists({ contributions, manifestPath }: Extension): Omission[] {
  const limited = contributions.filter((each) => each.kind === "agent" && each.tools !== undefined);
  if (limited.length === 0) {
    return [];
  }
  const part = `The tool list of ${limited.map(({ name }) => name).join(", ")}`;
  const reason = "Only Claude Code enforces it. Codex and the gateway can only state it.";
  return [{ part, file: manifestPath, reason }];
}
