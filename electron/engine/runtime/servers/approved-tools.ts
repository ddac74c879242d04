import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../../../../shared/failure.ts";
import type { ToolDefinition, ToolList, WithheldTool } from "../../../../shared/runtime.ts";
import { withLock } from "../../base/files/lock.ts";
import { writeState } from "../../base/files/write-state.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import { diffText } from "../../review/diff.ts";
import { appendToJournal } from "../../state/journal/journal.ts";
import type { Approved, Server } from "../../trust/approved.ts";
import {
  approvedToolsKey,
  approvedToolsPath,
  readApprovedTools,
  TOOLS_VERSION,
} from "../../trust/approved-tools.ts";
import type { ApprovedToolsFile } from "../../trust/approved-tools-schema.ts";
import { definitionText } from "./definitions.ts";
import { aboutServer, serverLabel } from "./supervisor.ts";

/** Of two tools with one name, nobody can tell which would answer. */
function uniquelyNamed(tools: ToolDefinition[]): ToolDefinition[] {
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
function listHash(tools: ToolDefinition[]): string {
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

/** Call it under the lock. The journal goes first, so that no approval exists without its record. */
async function writeApprovedTools(
  server: Server,
  tools: ToolDefinition[],
  action: string,
): Promise<void> {
  const key = approvedToolsKey(server);
  const boundary = `mcp:${key.server}`;
  const detail = { extension: key.extension, boundary, hash: listHash(tools), action };
  appendToJournal(server.sealed.workspace, [{ kind: "tools-pinned", detail }]);
  const file: ApprovedToolsFile = { version: TOOLS_VERSION, ...key, tools: uniquelyNamed(tools) };
  await writeState(approvedToolsPath(server), file);
}

/** Sealed code was approved together with the tools that it first shows. Other code was not. */
export async function approveFirstList(
  server: Approved<Server>,
  tools: ToolDefinition[],
): Promise<void> {
  if (!server.codeIsSealed || readApprovedTools(server) !== undefined) {
    return;
  }
  await withLock(server.sealed.workspace.home, async ({ assertHeld }) => {
    if (readApprovedTools(server) === undefined) {
      assertHeld();
      await writeApprovedTools(server, tools, "first-start");
    }
  });
}

/** Approves the list that the server has now, provided that it is the one with this hash. */
export async function approveTools(
  server: Approved<Server>,
  connection: { tools(): Promise<ToolList> },
  hash: string,
): Promise<void> {
  const list = await connection.tools();
  if (list.hash !== hash) {
    const refusal = new Refusal(
      "boundary-mismatch",
      `The tools of the ${serverLabel(server)} are not the ones that you reviewed.`,
      "Review its tools again, and approve the hash that is shown.",
    );
    throw aboutServer(server, refusal);
  }
  const tools = [...list.offered, ...list.withheld.map(({ tool }) => tool)];
  await withLock(server.sealed.workspace.home, async ({ assertHeld }) => {
    // Refuses a file that cannot be read, which must not be replaced.
    readApprovedTools(server);
    assertHeld();
    await writeApprovedTools(server, tools, "approve");
  });
}
