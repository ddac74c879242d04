import { type Static, Type } from "@sinclair/typebox";
import { closed, oneOf } from "../closed-schema.ts";
import { HOOK_TYPES } from "./hook-types.ts";

const MAX_ITEMS = { maxItems: 128 };

const Id = Type.String({ pattern: "^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$" });
const Words = Type.Array(Type.String());
const MaybeText = Type.Optional(Type.String());
const MaybeWords = Type.Optional(Words);
const MaybeFlag = Type.Optional(Type.Boolean());
const MaybeNumber = Type.Optional(Type.Number());
const MaybeTimeout = Type.Optional(Type.Integer({ minimum: 1, maximum: 30_000 }));

const Capability = oneOf([
  "commands",
  "hooks",
  "events",
  "tools",
  "formatters",
  "themes",
  "config",
  // Cortex's manual has the first spelling, and its program the second.
  "filesystem",
  "file_system",
  "shell",
  "network",
]);

const BarePermission = oneOf(["clipboard", "notifications"]);

const ScopedPermission = Type.Partial(
  Type.Object({
    read_file: closed({ paths: Words }),
    write_file: closed({ paths: Words }),
    execute: closed({ commands: Words }),
    network: closed({ domains: MaybeWords }),
    environment: closed({ vars: MaybeWords }),
    config: closed({ keys: MaybeWords }),
  }),
  { additionalProperties: false, minProperties: 1, maxProperties: 1 },
);

// A union would report the faults of both forms.
const Permission = Type.Unsafe<Static<typeof BarePermission> | Static<typeof ScopedPermission>>({
  if: { type: "string" },
  // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
  then: BarePermission,
  else: ScopedPermission,
});

const Plugin = closed({
  id: Id,
  name: Type.String(),
  version: Type.String(),
  description: MaybeText,
  authors: MaybeWords,
  homepage: MaybeText,
  license: MaybeText,
  keywords: MaybeWords,
  icon: MaybeText,
  min_cortex_version: MaybeText,
});

const Runtime = closed({
  kind: Type.Optional(oneOf(["wasm", "node"])),
  protocol: Type.Optional(Type.Literal(1)),
  entrypoint: MaybeText,
  timeout_ms: MaybeTimeout,
});

const Wasm = closed({
  memory_pages: Type.Optional(Type.Integer({ minimum: 1, maximum: 256 })),
  timeout_ms: MaybeTimeout,
  wasi_enabled: MaybeFlag,
  wasi_caps: Type.Optional(Type.Array(oneOf(["stdout", "stderr", "clocks"]))),
});

const Argument = Type.Object({
  name: Type.String(),
  description: MaybeText,
  required: MaybeFlag,
  default: MaybeText,
  arg_type: MaybeText,
});

const Command = closed({
  name: Id,
  description: Type.String(),
  aliases: Type.Optional(Type.Array(Id)),
  usage: MaybeText,
  category: MaybeText,
  hidden: MaybeFlag,
  args: Type.Optional(Type.Array(Argument)),
});

const Hook = closed({
  hook_type: oneOf(HOOK_TYPES),
  priority: Type.Optional(Type.Integer({ minimum: -(2 ** 31), maximum: 2 ** 31 - 1 })),
  pattern: MaybeText,
  function: Type.Optional(Id),
});

const Tool = closed({
  name: Id,
  description: Type.String(),
  input_schema: Type.Unsafe<Record<string, unknown>>({ type: "object" }),
});

const Setting = Type.Object({
  description: Type.String(),
  type: oneOf(["string", "number", "boolean", "array", "object"]),
  default: Type.Optional(Type.Unknown()),
  required: MaybeFlag,
  validation: Type.Optional(
    Type.Object({
      min: MaybeNumber,
      max: MaybeNumber,
      pattern: MaybeText,
      enum_values: Type.Optional(Type.Array(Type.Unknown())),
    }),
  ),
});

const Dependency = Type.Object({ id: Id, version: Type.String(), optional: MaybeFlag });

export const schema = closed({
  capabilities: Type.Optional(Type.Array(Capability)),
  permissions: Type.Optional(Type.Array(Permission)),
  plugin: Plugin,
  runtime: Type.Optional(Runtime),
  wasm: Type.Optional(Wasm),
  commands: Type.Optional(Type.Array(Command, MAX_ITEMS)),
  hooks: Type.Optional(Type.Array(Hook, MAX_ITEMS)),
  tools: Type.Optional(Type.Array(Tool, MAX_ITEMS)),
  config: Type.Optional(
    Type.Unsafe<Record<string, ManifestSetting>>({ type: "object", additionalProperties: Setting }),
  ),
  dependencies: Type.Optional(Type.Array(Dependency)),
});

export type CortexManifest = Static<typeof schema>;
export type ManifestCommand = Static<typeof Command>;
export type ManifestSetting = Static<typeof Setting>;
