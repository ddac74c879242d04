import { isDeepStrictEqual } from "node:util";
import type { ToolDefinition, ToolList, WithheldTool } from "../../../../shared/runtime.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import { diffText } from "../../review/diff.ts";
import { definitionText } from "./definitions.ts";

/** Of two tools with one name, nobody can tell which would answer. */
export function uniquelyNamed(tools: ToolDefinition[]): ToolDefinition[] {
  const counts = new Map<string, number>();
  for (const { name } of tools) {
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return tools.filter(({ name }) => counts.get(name) === 1);
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    return value;
  }
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}

/**
 * Whatever the order of tools and keys, which some servers shuffle at each start. RFC 8785 would
 * refuse a description that was cut off in the middle of an emoji.
 */
export function listHash(tools: ToolDefinition[]): string {
  const texts = tools.map((tool) => JSON.stringify(tool, sortKeys));
  return sha256(texts.sort().join("\n"));
}

function withhold(tool: ToolDefinition, approved: ToolDefinition | undefined): WithheldTool {
  const diff = diffText(
    approved === undefined ? "" : definitionText(approved),
    definitionText(tool),
  );
  return { tool, change: approved === undefined ? "new" : "changed", diff };
}

export function compareWithApproved(tools: ToolDefinition[], approved: ToolDefinition[]): ToolList {
  const byName = new Map(approved.map((tool) => [tool.name, tool]));
  const offered = new Set(
    uniquelyNamed(tools).filter((tool) => isDeepStrictEqual(tool, byName.get(tool.name))),
  );
  const others = tools.filter((tool) => !offered.has(tool));
  return {
    offered: [...offered],
    withheld: others.map((tool) => withhold(tool, byName.get(tool.name))),
    hash: listHash(tools),
  };
}
