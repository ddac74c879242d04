import { isDeepStrictEqual } from "node:util";
import type { CallToolResult } from "@modelcontextprotocol/client";
import type { BuiltInTool, ToolContribution } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Approved, Sealed, Server } from "../trust/approved.ts";
import type { Policy } from "../trust/policy/policy.ts";
import type { Call } from "./gate.ts";
import type { Connection } from "./servers/connection.ts";
import { builtInTool } from "./tools/built-in.ts";

export type ToolInput = Record<string, unknown>;

type ToolCall = Omit<Call<CallToolResult>, "again">;

export function subjectOf(sealed: Approved<Sealed>, tool: string): Call<unknown>["subject"] {
  return { extension: refKey(sealed), digest: sealed.content.snapshot.digest, tool };
}

export function aliasesOf({ content }: Approved<Sealed>): ToolContribution[] {
  return content.extension.contributions.filter((contribution) => contribution.kind === "tool");
}

export function aliasCall(
  sealed: Approved<Sealed>,
  alias: string,
  input: ToolInput,
  caller: Workspace,
  policy: Policy,
): ToolCall {
  const target = aliasesOf(sealed).find(({ name }) => name === alias)?.target;
  if (target === undefined) {
    const hint = `\`plugseal show ${refKey(sealed)}\` lists what it has.`;
    throw new Refusal("not-found", `${sealed.id} has no tool named ${alias}.`, hint);
  }
  return builtInCall(subjectOf(sealed, alias), target, input, caller, policy);
}

export function builtInCall(
  subject: ToolCall["subject"],
  target: BuiltInTool,
  input: ToolInput,
  caller: Workspace,
  policy: Policy,
): ToolCall {
  let prepared: ReturnType<ReturnType<typeof builtInTool>["prepare"]>;
  try {
    prepared = builtInTool(target).prepare(input, caller);
  } catch (error) {
    throw error instanceof Refusal ? error.about(subject) : error;
  }
  const { operation } = prepared;

  // A walk reads what is allowed outright, and what the yes to its own folder covers.
  function mayRead(path: string): boolean {
    const { verdict, rule } = policy.decide({ type: "read", path });
    return (
      verdict === "allow" ||
      (verdict === "ask" && isDeepStrictEqual(rule, policy.decide(operation).rule))
    );
  }

  return {
    subject,
    operation,
    detail: () => `${target} ${JSON.stringify(input, null, 2)}`,
    run: async (signal) => ({
      content: [{ type: "text", text: await prepared.run(signal, mayRead) }],
    }),
  };
}

export function serverCall(
  { sealed, contribution }: Approved<Server>,
  tool: string,
  input: ToolInput,
  connect: () => Promise<Connection>,
): ToolCall {
  const server = contribution.name;
  return {
    subject: { ...subjectOf(sealed, tool), boundary: `mcp:${server}` },
    operation: { type: "mcp", extension: sealed.id, server, tool },
    detail: () => `${server} ${JSON.stringify(input, null, 2)}`,
    run: async (signal) => (await connect()).call(tool, input, signal),
  };
}
