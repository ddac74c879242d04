import {
  type Static,
  type TArray,
  type TObject,
  type TOptional,
  type TProperties,
  type TSchema,
  type TString,
  type TUnsafe,
  Type,
} from "@sinclair/typebox";
import { KIB, STRICT_PROFILE } from "../../base/snapshot/profile.ts";
import { CONTRIBUTION_FIELDS, PATTERNS } from "./grammar.ts";
import type { PluginManifest } from "./manifest.ts";
import { BUILT_IN_TOOLS, PERMISSION_IDS } from "./permissions.ts";

const MAX_NAME = 64;
const MAX_LABEL = 256;
const MAX_TEXT = 4 * KIB;
const MAX_BODY = STRICT_PROFILE.manifestBytes;
const MAX_ITEMS = 128;

function closed<Fields extends TProperties>(fields: Fields, description: string): TObject<Fields> {
  return Type.Object(fields, { additionalProperties: false, description });
}

function text(maxLength: number, description: string): TString {
  return Type.String({ maxLength, description });
}

function filled(maxLength: number, description: string): TString {
  return Type.String({ maxLength, pattern: PATTERNS.filled.source, description });
}

function name(description: string): TString {
  return Type.String({ maxLength: MAX_NAME, pattern: PATTERNS.name.source, description });
}

function oneOf<const Value extends string>(values: Value[], description: string): TUnsafe<Value> {
  return Type.Unsafe<Value>({ type: "string", enum: values, description });
}

function list<Item extends TSchema>(item: Item, description: string): TArray<Item> {
  return Type.Array(item, { maxItems: MAX_ITEMS, description });
}

function set<Item extends TSchema>(item: Item, description: string): TArray<Item> {
  return Type.Array(item, { maxItems: MAX_ITEMS, uniqueItems: true, description });
}

/** Picks the variant by `type`, so that a mistake gives one error and not one for each variant. */
function byType<Variants extends Record<string, TObject>>(
  variants: Variants,
): TUnsafe<Static<Variants[keyof Variants]>> {
  return Type.Unsafe({
    type: "object",
    required: ["type"],
    properties: { type: oneOf(Object.keys(variants), "The kind of element.") },
    allOf: Object.entries(variants).map(([type, variant]) => ({
      if: { required: ["type"], properties: { type: { const: type } } },
      // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
      then: variant,
    })),
  });
}

const PermissionId = oneOf(PERMISSION_IDS, "A declaration, never a grant.");
const BuiltInTool = oneOf(BUILT_IN_TOOLS, "A built-in tool.");
const Description = Type.Optional(text(MAX_TEXT, "What it is for, in a sentence."));
const ButtonLabel = Type.Optional(filled(MAX_LABEL, "The button's text. Default: the name."));

function permissions(description: string): TOptional<TArray<typeof PermissionId>> {
  return Type.Optional(set(PermissionId, description));
}

const Tool = closed(
  {
    name: name("The alias."),
    description: Description,
    target: BuiltInTool,
    permissions: permissions("Exactly the permissions that the target needs."),
  },
  "An alias for a built-in tool.",
);

const Skill = closed(
  {
    name: name("Unique among the skills."),
    description: Description,
    instructions: filled(MAX_BODY, "What the agent is told when it uses the skill."),
    tools: Type.Optional(set(name("A built-in tool or an alias."), "The tools that it uses.")),
    permissions: permissions("Each must also be in the root permissions."),
  },
  "Instructions for one kind of task.",
);

const Command = closed(
  {
    name: name("Unique among the commands."),
    description: Description,
    prompt: filled(MAX_BODY, "The draft that is appended to the Composer."),
  },
  "A prompt draft that the user reviews before sending.",
);

const Agent = closed(
  {
    name: name("Unique among the agents."),
    description: Description,
    instructions: filled(MAX_BODY, "What the agent is told."),
    tools: set(BuiltInTool, "The only tools that the agent may use."),
    permissions: permissions("Exactly the permissions that its tools need together."),
  },
  "An agent profile that is restricted to a list of built-in tools.",
);

const Element = byType({
  text: closed(
    { type: Type.Literal("text"), text: text(MAX_TEXT, "Shown as plain text.") },
    "A paragraph.",
  ),
  key_value: closed(
    {
      type: Type.Literal("key_value"),
      label: filled(MAX_LABEL, "Shown as plain text."),
      value: text(MAX_TEXT, "Shown as plain text."),
    },
    "A label beside a value.",
  ),
  badge: closed(
    {
      type: Type.Literal("badge"),
      text: filled(MAX_LABEL, "Shown as plain text."),
      tone: Type.Optional(oneOf(["neutral", "success", "warning"], "Default: neutral.")),
    },
    "A short status.",
  ),
  command: closed(
    {
      type: Type.Literal("command"),
      label: ButtonLabel,
      command: text(MAX_LABEL, "The name of a command in this manifest."),
    },
    "A button that drafts a command's prompt.",
  ),
  agent: closed(
    {
      type: Type.Literal("agent"),
      label: ButtonLabel,
      agent: text(MAX_LABEL, "The name of an agent in this manifest."),
    },
    "A button that drafts a task for an agent.",
  ),
});

const View = closed(
  {
    id: name("Unique among the views."),
    title: filled(MAX_LABEL, "The heading of the view."),
    elements: list(Element, "Shown in this order."),
  },
  "A static view.",
);

const Credential = closed(
  {
    name: Type.String({
      maxLength: MAX_LABEL,
      pattern: PATTERNS.variable.source,
      description: "The environment variable that carries the value to the server.",
    }),
    label: Type.Optional(filled(MAX_LABEL, "Shown beside the input. Default: the name.")),
    description: Type.Optional(text(MAX_TEXT, "Where the user gets the value.")),
    required: Type.Optional(
      Type.Boolean({ description: "Whether the server needs it to start. Default: false." }),
    ),
    secret: Type.Optional(
      Type.Boolean({ description: "Whether the value must stay hidden. Default: true." }),
    ),
  },
  "A value that the user supplies. The manifest never holds it.",
);

const Argument = Type.String({ maxLength: MAX_TEXT, pattern: PATTERNS.argument.source });

const Server = closed(
  {
    name: name("Unique among the servers."),
    command: filled(MAX_TEXT, "One program, started without a shell in the plugin's folder."),
    args: Type.Optional(list(Argument, "Passed to the program exactly as written.")),
    permissions: permissions("Exactly mcp.start."),
    credentials: Type.Optional(list(Credential, "The values that the server needs.")),
  },
  "An MCP server that speaks over standard input and output.",
);

const Files = Type.Unsafe<Record<string, string>>({
  type: "object",
  maxProperties: STRICT_PROFILE.files,
  additionalProperties: Type.String({ pattern: PATTERNS.sha256.source }),
  description: "The SHA-256 of every other file, by path. Written by plugseal sign.",
});

const Signature = closed(
  {
    algorithm: Type.Literal("ed25519"),
    publicKey: text(MAX_LABEL, "Base64 of the raw 32-byte public key."),
    value: text(MAX_LABEL, "Base64 of the 64-byte signature."),
  },
  "Covers the RFC 8785 form of the manifest without this field. Written by plugseal sign.",
);

const Manifest = closed(
  {
    $schema: Type.Optional(text(MAX_TEXT, "Where an editor finds this schema. Never fetched.")),
    manifestVersion: Type.Literal(1, { description: "The version of this format." }),
    id: Type.String({
      maxLength: MAX_NAME,
      pattern: PATTERNS.id.source,
      description: "Exactly the name of the plugin's folder.",
    }),
    name: filled(MAX_LABEL, "The name that people see."),
    version: filled(MAX_NAME, "The plugin's version, such as 1.0.0."),
    description: filled(MAX_TEXT, "What the plugin is for."),
    permissions: permissions("Includes every permission that a contribution declares."),
    contributions: Type.Optional(
      set(
        oneOf(CONTRIBUTION_FIELDS, "A field of this manifest."),
        "Exactly the fields that have content. Derived when absent.",
      ),
    ),
    instructions: Type.Optional(text(MAX_BODY, "What the agent is told while this is enabled.")),
    tools: Type.Optional(list(Tool, "Aliases for built-in tools.")),
    skills: Type.Optional(list(Skill, "Embedded skills.")),
    commands: Type.Optional(list(Command, "Prompt drafts.")),
    agents: Type.Optional(list(Agent, "Restricted agent profiles.")),
    ui: Type.Optional(list(View, "Static views.")),
    mcp: Type.Optional(list(Server, "External MCP servers.")),
    publisher: Type.Optional(
      closed({ name: filled(MAX_LABEL, "A person or organisation.") }, "Needed for a signature."),
    ),
    files: Type.Optional(Files),
    signature: Type.Optional(Signature),
  },
  "A declarative plugin. plugseal validate also checks the rules that span fields.",
);

/** `never` unless the two types have the same fields, with the same types, at every level. */
type Agreeing<A, B> = [A, Complete<A>, B, Complete<B>] extends [B, Complete<B>, A, Complete<A>]
  ? object
  : never;
type Complete<Value> = { [Key in keyof Value]-?: Complete<Value[Key]> };

export const schema: Agreeing<Static<typeof Manifest>, PluginManifest> = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "CodeAgent plugin.json",
  ...Manifest,
};
