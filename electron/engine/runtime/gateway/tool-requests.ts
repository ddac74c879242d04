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
import { revealOnOneLine } from "../../../../shared/hidden-text.ts";
import { hintText } from "../../../../shared/hint.ts";
import type { ToolDefinition } from "../../../../shared/runtime.ts";
import { toFailure } from "../../base/files/system-error.ts";
import type { ToolInput } from "../calls.ts";
import type { Ask, Call } from "../gate.ts";
import type { Runtime } from "../runtime.ts";
import type { Form } from "../servers/caller.ts";
import { CallsUnderway } from "./calls-underway.ts";
import { abilitiesOf } from "./client.ts";
import { askApp } from "./dialog-socket.ts";
import { Elicitations, QuestionPending } from "./elicitation.ts";

/** Tools, under the names that a client knows them by. */
export interface ToolSource {
  list(context: ServerContext): Promise<ToolDefinition[]>;
  prepare(name: string, input: ToolInput, context: ServerContext): Promise<Call<CallToolResult>>;
}

interface Request {
  name: string;
  input?: ToolInput;
}

function wordsOf({ code, message, hint }: Failure): string {
  return `${message} (${code})\n${hintText(hint)}`;
}

export function protocolError(error: unknown): never {
  const code =
    error instanceof Refusal ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError;
  throw new ProtocolError(code, wordsOf(toFailure(error)));
}

function pendingQuestion(error: unknown): InputRequiredResult {
  if (error instanceof QuestionPending) {
    return error.result;
  }
  throw error;
}

/** Takes a client's calls through the hooks and the gate, and asks its user where it must. */
export class ToolRequests {
  readonly #runtime: Runtime;
  readonly #underway = new CallsUnderway();
  readonly #elicitations = new Elicitations();
  readonly #signsForms: boolean;

  constructor(runtime: Runtime, { signsForms }: { signsForms: boolean }) {
    this.#runtime = runtime;
    this.#signsForms = signsForms;
  }

  serve(server: Server, tools: ToolSource): void {
    server.setRequestHandler("tools/list", async (_, context) => ({
      tools: (await tools.list(context).catch(protocolError)) as Tool[],
    }));
    // A refusal is a result, not a protocol error, so that the model reads its reason.
    server.setRequestHandler("tools/call", ({ params: { name, arguments: input = {} } }, context) =>
      this.#call(server, context, { name, input }, () => tools.prepare(name, input, context))
        .catch(pendingQuestion)
        .catch((error: unknown) => ({
          isError: true,
          content: [{ type: "text" as const, text: wordsOf(toFailure(error)) }],
        })),
    );
  }

  /** For a prompt or a resource, whose refusal is a protocol error. */
  fetch<Result>(
    server: Server,
    context: ServerContext,
    request: Request,
    prepare: () => Promise<Call<Result>>,
  ): Promise<Result | InputRequiredResult> {
    return this.#call(server, context, request, prepare)
      .catch(pendingQuestion)
      .catch(protocolError);
  }

  /** A request that comes back with the user's answer goes on with the call that was shown. */
  #call<Result>(
    server: Server,
    context: ServerContext,
    asked: Request,
    prepare: () => Promise<Call<Result>>,
  ): Promise<Result> {
    const request = { ...asked, method: context.mcpReq.method };
    const held = this.#elicitations.heldCall(context, request) as Call<Result> | undefined;
    const elicits = abilitiesOf(server, context).elicitation;
    const ask: Ask = elicits
      ? this.#elicitations.askerFor(context, request)
      : (question) => askApp(this.#runtime.caller.home, question, context.mcpReq.signal);
    return this.#underway.run(context, request, (underway) =>
      this.#runtime.perform(
        () => held?.again() ?? prepare(),
        (question, call) =>
          call.isNested && elicits ? underway.ask(question) : ask(question, call),
        underway.signal,
        request.name,
        {
          report: (message) => underway.report(message),
          progress: (progress) => underway.progress(progress),
          elicit: elicits ? (form) => underway.elicit(this.#signed(form, request)) : undefined,
        },
      ),
    );
  }

  /** In the gateway, a server's form would otherwise read as Plugseal's own. */
  #signed(form: Form, { name }: Request): Form {
    return this.#signsForms
      ? { ...form, message: `${revealOnOneLine(name)} asks:\n${form.message}` }
      : form;
  }
}
