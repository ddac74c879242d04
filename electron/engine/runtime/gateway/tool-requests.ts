import {
  type CallToolResult,
  type InputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
  type Tool,
} from "@modelcontextprotocol/server";
import { type Failure, Refusal } from "../../../../shared/failure.ts";
import { hintText } from "../../../../shared/hint.ts";
import type { ToolDefinition } from "../../../../shared/runtime.ts";
import { toFailure } from "../../base/files/system-error.ts";
import type { ToolInput } from "../calls.ts";
import type { Ask, Call } from "../gate.ts";
import type { Runtime } from "../runtime.ts";
import { CallsUnderway } from "./calls-underway.ts";
import { askApp } from "./dialog-socket.ts";
import { canElicit, Elicitations, QuestionPending } from "./elicitation.ts";

/** Tools, under the names that a client knows them by. */
export interface ToolSource {
  list(context: ServerContext): Promise<ToolDefinition[]>;
  prepare(name: string, input: ToolInput, context: ServerContext): Promise<Call<CallToolResult>>;
}

function wordsOf({ code, message, hint }: Failure): string {
  return `${message} (${code})\n${hintText(hint)}`;
}

export function protocolError(error: unknown): never {
  const code =
    error instanceof Refusal ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError;
  throw new ProtocolError(code, wordsOf(toFailure(error)));
}

export function pendingQuestion(error: unknown): InputRequiredResult {
  if (error instanceof QuestionPending) {
    return error.result;
  }
  throw error;
}

/** Clients compile every output schema as they list, so one bad one would cost them all tools. */
function listed({ outputSchema: _, ...definition }: ToolDefinition): Tool {
  return definition as Tool;
}

/** Takes a client's tool calls through the hooks and the gate, and asks its user where it must. */
export class ToolRequests {
  readonly #runtime: Runtime;
  readonly #underway = new CallsUnderway();
  readonly #elicitations = new Elicitations();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  serve(server: Server, tools: ToolSource): void {
    server.setRequestHandler("tools/list", async (_, context) => ({
      tools: (await tools.list(context).catch(protocolError)).map(listed),
    }));
    // A refusal is a result, not a protocol error, so that the model reads its reason.
    server.setRequestHandler("tools/call", ({ params }, context) =>
      this.#call(server, context, tools, { name: params.name, input: params.arguments ?? {} })
        .catch(pendingQuestion)
        .catch((error: unknown) => ({
          isError: true,
          content: [{ type: "text" as const, text: wordsOf(toFailure(error)) }],
        })),
    );
  }

  asker(server: Server, context: ServerContext, request?: unknown): Ask {
    return canElicit(context, server.getClientCapabilities())
      ? this.#elicitations.askerFor(context, request)
      : (question) => askApp(this.#runtime.caller.home, question, context.mcpReq.signal);
  }

  /** A request that comes back with the user's answer goes on with the call that was shown. */
  #call(
    server: Server,
    context: ServerContext,
    tools: ToolSource,
    request: { name: string; input: ToolInput },
  ): Promise<CallToolResult> {
    const { name, input } = request;
    const held = this.#elicitations.heldCall(context, request) as Call<CallToolResult> | undefined;
    const ask = this.asker(server, context, request);
    const elicits = canElicit(context, server.getClientCapabilities());
    return this.#underway.run(context, request, (underway) =>
      this.#runtime.perform(
        () => held?.again() ?? tools.prepare(name, input, context),
        (question, call) =>
          call.isNested && elicits ? underway.ask(question) : ask(question, call),
        underway.signal,
        name,
        (message) => underway.report(message),
      ),
    );
  }
}
