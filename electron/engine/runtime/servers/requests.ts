import type {
  CallToolResult,
  Client,
  CompleteRequestParams,
  CompleteResult,
  ContentBlock,
  GetPromptResult,
  ReadResourceResult,
  RequestOptions,
} from "@modelcontextprotocol/client";
import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import { quoteName } from "../../base/config/problem.ts";
import type { Server } from "../../trust/approved.ts";
import { boundedCall } from "./call.ts";
import type { Caller, Listener } from "./caller.ts";
import { withLikelyCause } from "./confinement.ts";
import { CALL_SILENCE_MS, TEXT_COUNT } from "./limits.ts";
import type { Offer } from "./offer.ts";
import { offersResource } from "./resource-uris.ts";
import { aboutServer, type Supervisor, serverLabel } from "./supervisor.ts";

/** The caller has decided each of these. What is not offered is refused, and results are redacted. */
export interface Requests {
  call(
    tool: string,
    input: Record<string, unknown>,
    signal?: AbortSignal,
    listener?: Listener,
  ): Promise<CallToolResult>;
  prompt(
    name: string,
    input: Record<string, string>,
    signal?: AbortSignal,
    listener?: Listener,
  ): Promise<GetPromptResult>;
  read(uri: string, signal?: AbortSignal, listener?: Listener): Promise<ReadResourceResult>;
  /** Suggestions for an argument of an approved prompt or template. Any other has none. */
  complete(params: CompleteRequestParams, signal?: AbortSignal): Promise<CompleteResult>;
  /** Whether it is approved, fits an approved template, or was linked to by a result. */
  hasResource(uri: string): Promise<boolean>;
}

interface Running {
  client: Client;
  offer: Offer;
  supervisor: Supervisor;
  caller: Caller;
}

function withheld(server: Server, kind: string, name: string): Refusal {
  const { sealed, contribution } = server;
  const refusal = new Refusal(
    "tool-withheld",
    `The ${serverLabel(server)} has no approved ${kind} called ${quoteName(name)}.`,
    suggest("If it is new or has changed, review it.", "tools", sealed, contribution.name),
  );
  return aboutServer(server, refusal);
}

export function requestsTo(
  server: Server,
  { client, offer, supervisor, caller }: Running,
): Requests {
  const { redactor } = supervisor;
  const isLocal = server.contribution.transport.type === "stdio";
  const silenceMs = CALL_SILENCE_MS[isLocal ? "local" : "remote"];
  const linked = new Set<string>();

  function send<Result>(
    signal: AbortSignal | undefined,
    listener: Listener,
    request: (options: RequestOptions) => Promise<Result>,
  ): Promise<Result> {
    const hasSession = client.transport?.sessionId !== undefined;
    const bounds = { signal, silenceMs, hasSession, listener };
    return caller.during(listener, () => boundedCall(supervisor, bounds, request));
  }

  function noteLinks(blocks: ContentBlock[]): void {
    for (const block of blocks.filter((each) => each.type === "resource_link")) {
      const [oldest = ""] = linked;
      if (linked.size >= TEXT_COUNT) {
        linked.delete(oldest);
      }
      linked.add(block.uri);
    }
  }

  async function hasResource(uri: string): Promise<boolean> {
    return linked.has(uri) || offersResource((await offer.list()).texts, uri);
  }

  return {
    hasResource,
    async call(tool, input, signal, listener = {}): Promise<CallToolResult> {
      const toolDefinition = await offer.find(tool);
      if (toolDefinition === undefined) {
        throw withheld(server, "tool", tool);
      }
      const params = { name: toolDefinition.name, arguments: input };
      const logged = supervisor.log.fromNow();
      const result = await send(signal, listener, async (options) =>
        redactor.result(await client.callTool(params, { ...options, toolDefinition })),
      );
      noteLinks(result.content);
      return withLikelyCause(server, result, logged);
    },
    async prompt(name, input, signal, listener = {}): Promise<GetPromptResult> {
      const { texts } = await offer.list();
      if (!texts.some((text) => text.kind === "prompt" && text.name === name)) {
        throw withheld(server, "prompt", name);
      }
      const result = await send(signal, listener, async (options) =>
        redactor.prompt(await client.getPrompt({ name, arguments: input }, options)),
      );
      noteLinks(result.messages.map(({ content }) => content));
      return result;
    },
    async complete({ ref, argument, context }, signal): Promise<CompleteResult> {
      const [kind, name] = ref.type === "ref/prompt" ? ["prompt", ref.name] : ["template", ref.uri];
      const isOffered = (await offer.list()).texts.some(
        (text) => text.kind === kind && text.name === name,
      );
      if (!isOffered || !client.getServerCapabilities()?.completions) {
        return { completion: { values: [] } };
      }
      const { completion } = await send(signal, {}, (options) =>
        client.complete({ ref, argument, context }, options),
      );
      const { values, total, hasMore } = completion;
      return { completion: { values: values.map((each) => redactor.text(each)), total, hasMore } };
    },
    async read(uri, signal, listener = {}): Promise<ReadResourceResult> {
      if (!(await hasResource(uri))) {
        throw withheld(server, "resource", uri);
      }
      return send(signal, listener, async (options) =>
        redactor.resource(
          await client.request({ method: "resources/read", params: { uri } }, options),
        ),
      );
    },
  };
}
