import type { CallToolResult } from "@modelcontextprotocol/client";
import type { BuiltInTool, ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { builtInNames } from "../../agents/tool-names.ts";
import { type Approved, approvedProgram, type Sealed } from "../../trust/approved.ts";
import { asToolUse, REPLY, subjectOf, type ToolInput } from "../calls.ts";
import type { Call, Nested } from "../gate.ts";
import { builtInCall } from "../providers/built-in.ts";
import { BUILT_IN_OWNER, switchedOff } from "./built-ins.ts";
import type { ModuleSet, Modules } from "./modules.ts";
import { requireRunning } from "./offer.ts";
import { relayFor } from "./relay.ts";
import type { ModuleRequest, ToolResult } from "./wire.ts";

function requireTool({ registered }: ModuleSet, sealed: Sealed, spellings: string[]): string {
  const own = registered.tools.filter(({ owner }) => owner === sealed.id).map(({ name }) => name);
  const tool = spellings.find((name) => own.includes(name));
  if (tool === undefined) {
    const hint = own.length > 0 ? `Its tools are: ${own.join(", ")}.` : "It adds no tools.";
    const message = `${sealed.id} has no tool named ${spellings.at(-1)}.`;
    throw new Refusal("not-found", message, hint).about({ extension: refKey(sealed) });
  }
  return tool;
}

/** The set is asked for again, since hooks and a person's answer take time. */
async function runTool(
  modules: Modules,
  sealed: Approved<Sealed>,
  request: ModuleRequest & { method: "call" },
  signal?: AbortSignal,
  nested: Nested = modules.host.unasked,
): Promise<CallToolResult> {
  const set = requireRunning(await modules.current(signal), sealed);
  const tool = requireTool(set, sealed, [request.tool]);
  const member = set.plan.members.find((each) => each.sealed.id === sealed.id);
  if (set.channel === undefined || member?.sealed.folder !== sealed.folder) {
    throw new Refusal("source-changed", `${sealed.id} has changed.`, "Make the call again.");
  }
  const { content, isError } = await set.channel.request<ToolResult>(request, {
    timeoutMs: member.program.timeoutMs,
    signal,
    relay: relayFor(sealed, tool, modules.host, nested),
  });
  return { content, isError };
}

/** `given` is the tool's name, bare or as the gateway has it. */
export async function moduleToolCall(
  modules: Modules,
  ref: ExtensionRef,
  given: string,
  input: ToolInput,
  by: "user" | "agent",
): Promise<Call<CallToolResult>> {
  const { sealed } = approvedProgram(await modules.host.served.require(ref));
  const prefix = `${sealed.id}__`;
  const spellings = given.startsWith(prefix) ? [given, given.slice(prefix.length)] : [given];
  const tool = requireTool(requireRunning(await modules.current(), sealed), sealed, spellings);
  return {
    subject: subjectOf(sealed, tool),
    operation: { type: "program", extension: sealed.id, name: tool, sandboxed: false, by },
    detail: () => JSON.stringify(input, null, 2),
    run: (signal, nested) =>
      runTool(modules, sealed, { method: "call", tool, input }, signal, nested),
    ...asToolUse(REPLY, { parts: [sealed.id, tool], input }, (other) =>
      moduleToolCall(modules, ref, tool, other, by),
    ),
  };
}

/** A built-in tool that is switched on, and that no plugin has replaced. It runs in the host. */
export async function switchedOnCall(
  modules: Modules,
  tool: BuiltInTool,
  input: ToolInput,
): Promise<Call<CallToolResult>> {
  const set = await modules.current();
  const offered = set?.registered.tools.find(({ name }) => name === tool);
  if (offered === undefined) {
    throw switchedOff(tool);
  }
  if (offered.owner !== undefined) {
    const message = `${offered.owner} has replaced the built-in tool ${tool}.`;
    throw new Refusal("not-found", message, "List the tools again.");
  }
  const subject = { extension: `${BUILT_IN_OWNER}.tool.${tool}`, tool };
  const use = { parts: [BUILT_IN_OWNER, tool], otherNames: builtInNames(tool), input };
  return {
    ...builtInCall(subject, tool, input, modules.host),
    ...asToolUse(REPLY, use, (other) => switchedOnCall(modules, tool, other)),
  };
}
