import { type Static, Type } from "@sinclair/typebox";
import { closed, oneOf } from "../closed-schema.ts";

const Version = Type.Literal(1);
const Text = Type.String();
const Words = Type.Array(Text);
const Need = oneOf(["required", "optional"]);

const Member = closed({
  ref: Text,
  requirement: oneOf(["required", "optional", "recommended"]),
  fallback: Type.Optional(closed({ kind: oneOf(["inline"]), skill: Text })),
});

const Plugin = closed({
  name: Text,
  description: Text,
  version: Type.Optional(Text),
  id: Type.Optional(Text),
  members: Type.Optional(Type.Array(Member)),
  requires: Type.Optional(Type.Array(closed({ ref: Text, requirement: Need }))),
});

const Input = closed({
  name: Text,
  type: oneOf(["string", "path", "integer", "boolean"]),
  required: Type.Optional(Type.Boolean()),
});

const Tool = closed({
  schema_version: Version,
  id: Text,
  entry: Text,
  files: Type.Optional(Words),
  runtime: oneOf(["executable", "python", "node"]),
  runtime_version: Type.Optional(Text),
  inputs: Type.Optional(Type.Array(Input)),
  argv: Words,
  cwd: oneOf(["tool_root"]),
  availability: Need,
  env: Type.Optional(Words),
  platforms: Type.Optional(Type.Array(oneOf(["macos", "linux"]))),
  capabilities: Type.Optional(
    Type.Array(oneOf(["filesystem_read", "filesystem_write", "subprocess", "network"])),
  ),
});

const Hook = closed({
  schema_version: Version,
  id: Text,
  tool: Text,
  subject: oneOf(["session", "user_prompt", "tool_call", "workflow"]),
  phase: oneOf(["before", "after", "end", "completion_attempt"]),
  effect: oneOf([
    "observe",
    "add_context",
    "allow_deny",
    "rewrite_input",
    "replace_output",
    "continue_workflow",
  ]),
  requirement: Need,
  timeout_ms: Type.Integer({ minimum: 100, maximum: 120_000 }),
  failure_policy: oneOf(["report", "fail_open", "fail_closed"]),
  retry: oneOf(["never"]),
  error_visibility: oneOf(["user", "model_and_user"]),
  blocking_scope: oneOf(["matched_event"]),
  fallback: Type.Optional(oneOf(["omit"])),
  matcher: Type.Optional(
    closed({ tool_names: Type.Optional(Type.Array(Text, { maxItems: 256 })) }),
  ),
  bindings: Type.Optional(Type.Array(closed({ input: Text, field: Text }), { maxItems: 256 })),
});

export const schema = closed({
  schema_version: Version,
  plugin: Plugin,
  tool: Type.Optional(Type.Array(Tool)),
  hook: Type.Optional(Type.Array(Hook)),
  providers: Type.Optional(Type.Unsafe<Record<string, unknown>>({ type: "object" })),
});

export type DaloManifest = Static<typeof schema>;
export type ManifestMember = Static<typeof Member>;
export type ManifestTool = Static<typeof Tool>;
export type ManifestHook = Static<typeof Hook>;
