import { Data, Effect, JsonSchema, type Layer, type Schema, SchemaRepresentation } from "effect";
import type { ToolText } from "../wire.ts";
import { closed } from "./unsupported.ts";

export interface Definition extends ToolText {
  name: string;
  parameters: Schema.Top;
  success: Schema.Top;
  failure?: Schema.Top;
  exposure?: string;
  prepareArguments?(input: unknown): unknown;
  encodeContent?(value: unknown): unknown;
  encodeFailureContent?(failure: unknown): unknown;
  encodeDetails?(value: unknown): unknown;
}

type Handler = (params: unknown, call: object) => Effect.Effect<unknown, unknown, unknown>;

export interface Implementation {
  definition: Definition;
  handler: Handler;
}

export class ToolExecutionError extends Data.TaggedError("ToolExecutionError")<{
  toolName: string;
  cause: unknown;
}> {}

function register({ definition, handler }: Implementation): Implementation {
  const wrap = (cause: unknown): ToolExecutionError =>
    new ToolExecutionError({ toolName: definition.name, cause });
  return { definition, handler: (params, call) => Effect.mapError(handler(params, call), wrap) };
}

function provide(
  { definition, handler }: Implementation,
  layer: Layer.Layer<unknown, unknown, unknown>,
): Implementation {
  return register({
    definition,
    handler: (params, call) => Effect.provide(handler(params, call), layer),
  });
}

function fromJsonSchema(json: JsonSchema.JsonSchema): Schema.Top {
  const isDraft07 = "definitions" in json || String(json.$schema).includes("draft-07");
  const read = isDraft07 ? JsonSchema.fromSchemaDraft07 : JsonSchema.fromSchemaDraft2020_12;
  return SchemaRepresentation.fromJsonSchemaDocument(read(json));
}

export const Tool = closed("Tool", {
  define: (definition: Definition): Definition => definition,
  implement: (definition: Definition, handler: Handler): Implementation => ({
    definition,
    handler,
  }),
  make: ({ handler, ...definition }: Definition & { handler: Handler }): Implementation => ({
    definition,
    handler,
  }),
  register,
  provide,
  fromJsonSchema,
  ToolExecutionError,
});
