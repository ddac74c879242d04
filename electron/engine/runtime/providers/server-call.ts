import type {
  CallToolResult,
  GetPromptResult,
  ReadResourceResult,
} from "@modelcontextprotocol/client";
import type { ExtensionRef } from "../../../../shared/extension.ts";
import { GATEWAY_PREFIX, inPlugin, mcpSpellings } from "../../agents/tool-names.ts";
import { type Approved, approvedServer, type Server } from "../../trust/approved.ts";
import { readApprovedTools, waiverIn } from "../../trust/approved-tools.ts";
import { asToolUse, REPLY, type ResultForm, subjectOf, type ToolInput } from "../calls.ts";
import type { Call } from "../gate.ts";
import type { Runtime } from "../runtime.ts";
import type { Listener } from "../servers/caller.ts";
import type { Connection } from "../servers/connection.ts";
import { SessionExpired } from "../servers/session-expired.ts";
import type { Prepare } from "./provider.ts";

type Send<Result> = (to: Connection, signal?: AbortSignal, listener?: Listener) => Promise<Result>;

/** A client throws away a success without the structured content that the tool promises. */
const SERVER_REPLY: ResultForm<CallToolResult> = {
  ...REPLY,
  amend(reply, amendment): CallToolResult {
    const amended = REPLY.amend(reply, amendment);
    const isLost = reply.structuredContent !== undefined && amended.structuredContent === undefined;
    return isLost ? { ...amended, isError: true } : amended;
  },
};

/** `tool` is what the rules and the question call it. */
function request<Result>(
  runtime: Runtime,
  server: Approved<Server>,
  { tool, input }: { tool: string; input: object },
  send: Send<Result>,
): Omit<Call<Result>, "again"> {
  const { sealed } = server;
  const { name } = server.contribution;
  const choices = runtime.by === "agent" && {
    waiver: waiverIn(readApprovedTools(server), tool),
    async allowAlways(): Promise<void> {
      // Sealed code has no pins to keep the answer in until it has started.
      await runtime.toolsOf(server);
      await (await import("../servers/approved-tools.ts")).allowAlways(server, tool);
    },
  };
  return {
    subject: { ...subjectOf(sealed, tool), boundary: `mcp:${name}` },
    operation: { type: "mcp", extension: sealed.id, server: name, tool },
    detail: () => `${name} ${JSON.stringify(input, null, 2)}`,
    ...choices,
    run(signal, nested): Promise<Result> {
      const listener = { progress: nested?.progress, elicit: nested?.elicit };
      const attempt = async (): Promise<Result> =>
        send(await runtime.pool.connect(server), signal, listener);
      return attempt().catch((error: unknown) =>
        error instanceof SessionExpired ? attempt() : Promise.reject(error),
      );
    },
  };
}

async function current(
  runtime: Runtime,
  { kind, id }: ExtensionRef,
  name: string,
): Promise<Approved<Server>> {
  return approvedServer(await runtime.served.require({ kind, id }), name);
}

export function serverCall(ref: ExtensionRef, name: string, tool: string): Prepare {
  return async function prepare(runtime: Runtime, input: ToolInput): Promise<Call<CallToolResult>> {
    const server = await current(runtime, ref, name);
    const { sealed } = server;
    // A hook's pattern that fits an agent's name for this call must fit here, since it is left to us.
    const otherNames = [
      name,
      inPlugin(sealed.content.extension.tree?.name ?? sealed.id, name),
    ].flatMap((each) => mcpSpellings(`${each}__${tool}`));
    const use = {
      parts: [sealed.id, name, tool],
      otherNames: [...otherNames, `${GATEWAY_PREFIX}${sealed.id}__${name}__${tool}`],
      input,
    };
    return {
      ...request(runtime, server, { tool, input }, (to, ...rest) => to.call(tool, input, ...rest)),
      ...asToolUse(SERVER_REPLY, use, (other) => prepare(runtime, other)),
    };
  };
}

/** The user picks a prompt by hand, so only a rule makes it ask. */
export async function promptCall(
  runtime: Runtime,
  known: Server,
  prompt: string,
  input: Record<string, string>,
): Promise<Call<GetPromptResult>> {
  const server = await current(runtime, known.sealed, known.contribution.name);
  const what = { tool: "prompts/get", input: { prompt, arguments: input } };
  return {
    ...request(runtime, server, what, (to, ...rest) => to.prompt(prompt, input, ...rest)),
    waiver: "picked",
    again: () => promptCall(runtime, known, prompt, input),
  };
}

export async function resourceCall(
  runtime: Runtime,
  known: Server,
  uri: string,
): Promise<Call<ReadResourceResult>> {
  const server = await current(runtime, known.sealed, known.contribution.name);
  const what = { tool: "resources/read", input: { uri } };
  return {
    ...request(runtime, server, what, (to, ...rest) => to.read(uri, ...rest)),
    again: () => resourceCall(runtime, known, uri),
  };
}
