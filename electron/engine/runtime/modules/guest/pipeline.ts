import { randomUUID } from "node:crypto";
import { Cause, Effect, Exit, Schema } from "effect";
import type { ToolResult } from "../wire.ts";
import { runScoped, type Services, settle } from "./settle.ts";
import { type Definition, ToolExecutionError } from "./tool-builders.ts";
import type { AddedTool } from "./tool-registry.ts";
import { reasonOf } from "./unsupported.ts";

const Content = Schema.mutable(
  Schema.Array(
    Schema.Union([
      Schema.Struct({ type: Schema.Literal("text"), text: Schema.String }),
      Schema.Struct({
        type: Schema.Literal("image"),
        data: Schema.String,
        mimeType: Schema.String,
      }),
    ]),
  ),
);

const decodeContent = Schema.decodeUnknownSync(Content);

const decodeVerdict = Schema.decodeUnknownSync(
  Schema.Struct({ block: Schema.Boolean, reason: Schema.optional(Schema.String) }),
);

const decodeAmendment = Schema.decodeUnknownSync(
  Schema.Struct({
    content: Schema.optional(Content),
    details: Schema.optional(Schema.Unknown),
    isError: Schema.optional(Schema.Boolean),
  }),
);

function failed(text: string): ToolResult {
  return { content: [{ type: "text", text }], isError: true };
}

function asJson(schema: Schema.Top): Schema.Codec<unknown, unknown> {
  return Schema.toCodecJson(schema as Schema.Codec<unknown, unknown>);
}

async function step<Value>(label: string, work: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (thrown) {
    throw new Error(`${label}: ${reasonOf(thrown)}`);
  }
}

function success(definition: Definition, value: unknown): ToolResult {
  const encoded = Schema.encodeUnknownSync(asJson(definition.success))(value);
  const content = definition.encodeContent?.(value) ?? [
    { type: "text", text: JSON.stringify(encoded) },
  ];
  const details = definition.encodeDetails ? definition.encodeDetails(value) : encoded;
  return { content: decodeContent(content), details, isError: false };
}

/** Throws unless the tool declares this failure. */
function declaredFailure(definition: Definition, cause: Cause.Cause<unknown>): ToolResult {
  const thrown = Cause.squash(cause);
  const failure = thrown instanceof ToolExecutionError ? thrown.cause : thrown;
  if (!Cause.hasFails(cause) || !definition.failure || !Schema.is(definition.failure)(failure)) {
    throw failure;
  }
  const details = Schema.encodeUnknownSync(asJson(definition.failure))(failure);
  const content = definition.encodeFailureContent?.(failure) ?? [
    { type: "text", text: JSON.stringify(details) },
  ];
  return { content: decodeContent(content), details, isError: true };
}

async function execute(
  { definition, handler }: AddedTool,
  params: unknown,
  call: object,
  services: Services,
): Promise<ToolResult> {
  const work = Effect.suspend(() => {
    const returned = handler(params, call);
    return Effect.isEffect(returned) ? returned : Effect.die("The handler must return an Effect.");
  });
  try {
    const exit = await runScoped(work, services);
    return Exit.isSuccess(exit)
      ? success(definition, exit.value)
      : declaredFailure(definition, exit.cause);
  } catch (thrown) {
    return failed(`Tool execution failed: ${reasonOf(thrown)}`);
  }
}

async function throughHooks(
  tool: AddedTool,
  rawArgs: unknown,
  sessionId: string,
  services: Services,
): Promise<ToolResult> {
  const { definition, hooks } = tool;
  const params = await step(`Invalid Arguments for ${definition.name}`, () => {
    const prepared = definition.prepareArguments ? definition.prepareArguments(rawArgs) : rawArgs;
    return Schema.decodeUnknownSync(asJson(definition.parameters))(prepared);
  });
  const call = { callID: randomUUID(), toolName: definition.name, rawArgs };
  const seen = { ...call, params, sessionId, threadId: sessionId, messageId: call.callID };

  const verdict = await step("beforeToolCall failed", async () =>
    decodeVerdict((await settle(hooks.beforeToolCall?.(seen), services)) ?? { block: false }),
  );
  if (verdict.block) {
    return failed(verdict.reason ?? "Tool execution was blocked");
  }

  const result = await execute(tool, params, call, services);
  const terminal = { status: result.isError ? "error" : "completed", result };
  return step("afterToolCall failed", async () => {
    const returned = await settle(hooks.afterToolCall?.({ ...seen, terminal }), services);
    const amended = decodeAmendment(returned ?? {});
    return {
      content: amended.content ?? decodeContent(result.content),
      details: amended.details ?? result.details,
      isError: amended.isError ?? result.isError,
    };
  });
}

/** Prepare, decode, before, handler, encode, after. A fault in any of them is the call's result. */
export function callTool(
  tool: AddedTool,
  input: unknown,
  sessionId: string,
  services: Services,
): Promise<ToolResult> {
  return throughHooks(tool, input, sessionId, services).catch((error) => failed(reasonOf(error)));
}
