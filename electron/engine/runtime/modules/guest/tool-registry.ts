import { JsonSchema, Schema } from "effect";
import type { RegisteredTool, ToolText } from "../wire.ts";
import type { Definition, Implementation } from "./tool-builders.ts";
import { unsupported } from "./unsupported.ts";

const PATCHABLE = ["description", "label", "promptSnippet", "promptGuidelines"];

const decodeText = Schema.decodeUnknownSync(
  Schema.Struct({
    description: Schema.String,
    label: Schema.optional(Schema.String),
    promptSnippet: Schema.optional(Schema.String),
    promptGuidelines: Schema.optional(Schema.mutable(Schema.Array(Schema.String))),
  }),
);

interface Hooks {
  beforeToolCall?(call: object): unknown;
  afterToolCall?(call: object): unknown;
}

export type AddedTool = Implementation & { hooks: Hooks };

interface Entry {
  listed: RegisteredTool;
  /** Absent for a built-in tool, which the host runs. */
  added?: AddedTool;
}

/** MCP's arguments are an object, and a client rejects a whole list for one schema that is not. */
function inputSchemaOf({ name, parameters }: Definition): Record<string, unknown> {
  const document = Schema.toJsonSchemaDocument(parameters);
  const { schema, definitions } = JsonSchema.toDocumentDraft07(document);
  const referred = definitions[String(schema.$ref).replace("#/definitions/", "")];
  const root = referred ?? schema;
  if (root.type !== undefined && root.type !== "object") {
    throw new Error(`The parameters of the tool ${name} must be an object.`);
  }
  return { ...root, type: "object", ...(Object.keys(definitions).length > 0 && { definitions }) };
}

function checkTool(tool: Partial<Implementation> | undefined): asserts tool is Implementation {
  if (typeof tool?.handler !== "function" || typeof tool.definition?.name !== "string") {
    throw new Error("tools.add takes a named definition and its handler, as Tool.make gives them.");
  }
  const { name, parameters, success, failure = success, exposure = "direct" } = tool.definition;
  if (name === "") {
    throw new Error("A tool's name is empty.");
  }
  if (![parameters, success, failure].every(Schema.isSchema)) {
    throw new Error(`The parameters, success and failure of ${name} must be Effect schemas.`);
  }
  if (exposure !== "direct") {
    throw unsupported(`The exposure "${exposure}" of the tool ${name}`);
  }
}

export class ToolRegistry {
  readonly #entries: Map<string, Entry>;

  constructor(builtIn: RegisteredTool[]) {
    this.#entries = new Map(builtIn.map((listed) => [listed.name, { listed }]));
  }

  listed(): RegisteredTool[] {
    return [...this.#entries.values()].map((entry) => entry.listed);
  }

  added(name: string): AddedTool | undefined {
    return this.#entries.get(name)?.added;
  }

  /** `ctx.plugin.tools`. `writer` gives the plugin that is being set up, and throws after that. */
  forPlugins(writer: () => string): object {
    return {
      add: (tool: Implementation, hooks?: Hooks) => this.#add(writer(), tool, hooks ?? {}),
      update: (name: string, patch: Partial<ToolText>): void => {
        writer();
        this.#update(name, patch);
      },
      list: () => [...this.#entries.keys()].map((name) => this.#definition(name)),
      get: (name: string) => this.#definition(name),
      has: (name: string) => this.#entries.has(name),
    };
  }

  #add(owner: string, tool: Implementation, hooks: Hooks): void {
    checkTool(tool);
    const { definition, handler } = tool;
    const { name } = definition;
    const inputSchema = inputSchemaOf(definition);
    const listed = { ...decodeText(definition), name, owner, inputSchema };
    this.#entries.set(name, { listed, added: { definition, handler, hooks } });
  }

  #update(name: string, patch: Partial<ToolText>): void {
    const entry = this.#entries.get(name);
    if (entry === undefined) {
      throw new Error(`Unknown tool: ${name}`);
    }
    const other = Object.keys(patch).find((key) => !PATCHABLE.includes(key));
    if (other !== undefined) {
      throw new Error(`tools.update changes only ${PATCHABLE.join(", ")}, and not ${other}.`);
    }
    entry.listed = { ...entry.listed, ...decodeText({ ...entry.listed, ...patch }) };
  }

  #definition(name: string): object | undefined {
    const entry = this.#entries.get(name);
    return entry && { ...entry.added?.definition, ...decodeText(entry.listed), name };
  }
}
