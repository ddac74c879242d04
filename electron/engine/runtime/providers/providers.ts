import type { CallToolResult } from "@modelcontextprotocol/client";
import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { Operation } from "../../../../shared/permissions.ts";
import type { ProgramResult } from "../../../../shared/program.ts";
import type { Sealed } from "../../trust/approved.ts";
import type { ToolInput } from "../calls.ts";
import type { Ask } from "../gate.ts";
import type { Runtime } from "../runtime.ts";
import { aliasProvider } from "./built-in.ts";
import { localToolProvider } from "./local-tool.ts";
import { moduleProvider } from "./module.ts";
import { programProvider } from "./program.ts";
import type { FoundTool, ToolProvider } from "./provider.ts";
import { serverProvider } from "./server.ts";

/** In the order in which the gateway lists them. */
export const PROVIDERS: ToolProvider[] = [
  aliasProvider,
  programProvider,
  localToolProvider,
  moduleProvider,
  serverProvider,
];

export type ToolAnswer =
  { type: "reply"; result: CallToolResult } | { type: "program"; result: ProgramResult };

function firstOf<Value>(ask: (provider: ToolProvider) => Value | undefined): Value | undefined {
  return PROVIDERS.map(ask).find((value) => value !== undefined);
}

/** It is refused as it is prepared, so that the journal has it. */
function noSuchTool(sealed: Sealed, given: string): FoundTool {
  const refusal = new Refusal(
    "not-found",
    `${sealed.id} has no tool named ${given}.`,
    suggest("Name one of its tools, or <server>__<tool>. See both.", "show", sealed),
  );
  return { type: "reply", prepare: () => Promise.reject(refusal) };
}

/** A tool as a person names it: bare, or behind the extension's id as the gateway has it. */
export function resolveTool(sealed: Sealed, given: string): FoundTool {
  const prefix = `${sealed.id}__`;
  const bare = given.startsWith(prefix) ? given.slice(prefix.length) : given;
  return (
    firstOf((provider) => provider.find?.(sealed, bare)) ??
    firstOf((provider) => provider.find?.(sealed, given)) ??
    firstOf((provider) => provider.guess?.(sealed, given)) ??
    noSuchTool(sealed, given)
  );
}

/** Finds a tool of any kind, and calls it through the hooks and the gate. */
export async function runTool(
  runtime: Runtime,
  { sealed, tool, input }: { sealed: Sealed; tool: string; input: ToolInput },
  ask: Ask,
  signal?: AbortSignal,
): Promise<ToolAnswer> {
  const { type, prepare } = resolveTool(sealed, tool);
  return type === "program"
    ? { type, result: await runtime.perform(() => prepare(runtime, input), ask, signal) }
    : { type, result: await runtime.perform(() => prepare(runtime, input), ask, signal) };
}

export function toolOperation(sealed: Sealed, name: string): Operation | undefined {
  return firstOf((provider) => provider.operation?.(sealed, name));
}
