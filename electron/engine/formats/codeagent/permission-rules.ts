import {
  type Entry,
  entriesOf,
  type Fault,
  faultAt,
  jsonList,
  wordsOf,
} from "../../base/config/fault.ts";
import { describePermission, permissionsForTool } from "./permissions.ts";

const MCP_START = "mcp.start";

interface Holder {
  entry: Entry;
  /** Such as "A server". */
  subject: string;
  /** Undefined where the format asks for no exact set, or a tool is unknown. */
  exact?: string[];
}

function neededBy(tools: unknown[] | undefined): string[] | undefined {
  const sets = tools?.map((tool) =>
    typeof tool === "string" ? permissionsForTool(tool) : undefined,
  );
  return sets?.every((set) => set !== undefined) ? [...new Set(sets.flat())] : undefined;
}

function holdersOf(root: Entry): Holder[] {
  return [
    ...entriesOf(root, "tools").map((entry) => ({
      entry,
      subject: "An alias of this target",
      exact: neededBy([entry.fields.target]),
    })),
    ...entriesOf(root, "skills").map((entry) => ({ entry, subject: "A skill" })),
    ...entriesOf(root, "agents").map((entry) => ({
      entry,
      subject: "An agent with these tools",
      exact: "tools" in entry.fields ? neededBy(wordsOf(entry, "tools")) : undefined,
    })),
    ...entriesOf(root, "mcp").map((entry) => ({ entry, subject: "A server", exact: [MCP_START] })),
  ];
}

/** Undefined when the list is malformed or misspelt, which the schema reports. */
function declaredBy(entry: Entry): string[] | undefined {
  const declared = wordsOf(entry, "permissions");
  return declared?.every(describePermission) ? declared : undefined;
}

function exactSetFaults({ entry, subject, exact }: Holder): Fault[] {
  const declared = declaredBy(entry);
  if (declared === undefined || exact === undefined) {
    return [];
  }
  const missing = exact.filter((id) => !declared.includes(id));
  const extra = [...new Set(declared)].filter((id) => !exact.includes(id));
  const differences = [
    ...missing.map((id) => `${id} is missing`),
    ...extra.map((id) => `${id} is not needed`),
  ];
  if (differences.length === 0) {
    return [];
  }
  const message = `${subject} must declare exactly what it needs: ${differences.join(", ")}.`;
  return [faultAt(entry, "permissions", message, `Set it to ${jsonList(exact)}.`)];
}

function rootFaults(root: Entry, holders: Holder[]): Fault[] {
  const declared = wordsOf(root, "permissions");
  if (declared === undefined) {
    return [];
  }
  const users = new Map<string, Entry>();
  for (const { entry, exact } of holders.toReversed()) {
    for (const id of exact ?? declaredBy(entry) ?? []) {
      users.set(id, entry);
    }
  }
  const faults = [...users]
    .filter(([id]) => !declared.includes(id))
    .map(([id, { path }]) => {
      const message = `${id} is missing from the root permissions, and ${path[0]}[${path[1]}] needs it.`;
      return faultAt(root, "permissions", message, `Add "${id}".`);
    });
  const { mcp = [] } = root.fields;
  const hasNoServer = Array.isArray(mcp) && mcp.length === 0;
  if (hasNoServer && declared.includes(MCP_START) && !users.has(MCP_START)) {
    const message = `${MCP_START} is declared, but the plugin has no MCP server.`;
    faults.push(faultAt(root, "permissions", message, `Remove "${MCP_START}".`));
  }
  return faults;
}

/** Each contribution declares its exact set, and the root declares all of them. */
export function permissionFaults(root: Entry): Fault[] {
  const holders = holdersOf(root);
  return [...holders.flatMap(exactSetFaults), ...rootFaults(root, holders)];
}
