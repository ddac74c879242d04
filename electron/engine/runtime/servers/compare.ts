import { isDeepStrictEqual } from "node:util";
import type {
  ServerText,
  ToolDefinition,
  ToolList,
  WithheldTool,
} from "../../../../shared/runtime.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import { diffText } from "../../review/diff.ts";
import type { Pins } from "../../trust/approved-tools.ts";
import { definitionText } from "./definitions.ts";
import { toolOutline } from "./outline.ts";

/** All that a running server says of itself. */
export interface Listing {
  tools: ToolDefinition[];
  texts: ServerText[];
}

/** They steer the agent and hold no text, so a pin that predates `_meta` lets them through. */
const AGENT_FLAGS = {
  "anthropic/requiresUserInteraction": "boolean",
  "anthropic/maxResultSizeChars": "number",
};

function keyOf({ kind, name }: { kind?: string; name: string }): string {
  return `${kind} ${name}`;
}

/** Of two with one name, nobody can tell which would answer. */
export function uniquelyNamed<Item extends ToolDefinition | ServerText>(items: Item[]): Item[] {
  const counts = new Map<string, number>();
  for (const item of items) {
    counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  }
  return items.filter((item) => counts.get(keyOf(item)) === 1);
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
export function listHash({ tools, texts }: Listing): string {
  const lines = [...tools, ...texts].map((item) => JSON.stringify(item, sortKeys));
  return sha256(lines.sort().join("\n"));
}

function readable(item: ToolDefinition | ServerText): string {
  if (!("kind" in item)) {
    return definitionText(item);
  }
  const { kind, definition } = item;
  return kind === "instructions" ? `${definition.text}\n` : definitionText(definition);
}

function sift<Item extends ToolDefinition | ServerText>(
  items: Item[],
  pinned: Item[],
  pinnedPart: (item: Item) => Item = (item) => item,
): { same: Item[]; others: ({ item: Item } & Omit<WithheldTool, "tool">)[] } {
  const byKey = new Map(pinned.map((item) => [keyOf(item), item]));
  const same = new Set(
    uniquelyNamed(items).filter((item) =>
      isDeepStrictEqual(pinnedPart(item), byKey.get(keyOf(item))),
    ),
  );
  const others = items
    .filter((item) => !same.has(item))
    .map((item) => {
      const before = byKey.get(keyOf(item));
      const diff =
        before === undefined
          ? diffText("", "kind" in item ? readable(item) : toolOutline(item))
          : diffText(readable(before), readable(item));
      return { item, change: before === undefined ? ("new" as const) : ("changed" as const), diff };
    });
  return { same: [...same], others };
}

function withoutMetadata({ icons: _, _meta, ...tool }: ToolDefinition): ToolDefinition {
  return tool;
}

function withFlagsOnly(tool: ToolDefinition): ToolDefinition {
  const flags = Object.entries(AGENT_FLAGS)
    .filter(([name, type]) => typeof tool._meta?.[name] === type)
    .map(([name]) => [name, tool._meta?.[name]]);
  return {
    ...withoutMetadata(tool),
    ...(flags.length > 0 && { _meta: Object.fromEntries(flags) }),
  };
}

function unpinnedMetadata(tool: ToolDefinition): ServerText[] {
  const { name, icons, _meta } = tool;
  const isOffered = isDeepStrictEqual(tool, withFlagsOnly(tool));
  return isOffered ? [] : [{ kind: "metadata", name, definition: { icons, _meta } }];
}

export function compareWithApproved(listing: Listing, pins: Pins | undefined): ToolList {
  const isVersion1 = pins !== undefined && pins.texts === undefined;
  const tools = sift(listing.tools, pins?.tools ?? [], isVersion1 ? withoutMetadata : undefined);
  const metadata = isVersion1 ? tools.same.flatMap(unpinnedMetadata) : [];
  const texts = sift([...listing.texts, ...metadata], pins?.texts ?? []);
  return {
    offered: isVersion1 ? tools.same.map(withFlagsOnly) : tools.same,
    withheld: tools.others.map(({ item, ...rest }) => ({ tool: item, ...rest })),
    texts: texts.same,
    withheldTexts: texts.others.map(({ item, ...rest }) => ({ text: item, ...rest })),
    hash: listHash(listing),
    asks: pins?.asks,
    always: pins?.always ?? [],
  };
}
