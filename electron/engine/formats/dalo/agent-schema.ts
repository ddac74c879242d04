import { type Static, Type } from "@sinclair/typebox";
import { closed, oneOf } from "../closed-schema.ts";

// Frontmatter is read with every scalar as text.
const Text = Type.String();
const MaybeWords = Type.Optional(Type.Array(Text));
const MaybeFlag = Type.Optional(oneOf(["true", "false"]));

const Capability = oneOf([
  "read-files",
  "write-files",
  "search-files",
  "run-shell",
  "fetch-web",
  "search-web",
  "use-mcp",
  "delegate",
]);

export const schema = closed({
  schema_version: oneOf(["1"]),
  name: Text,
  description: Text,
  id: Type.Optional(Text),
  owners: MaybeWords,
  tags: MaybeWords,
  targets: Type.Optional(Type.Array(oneOf(["claude", "codex"]))),
  skills: MaybeWords,
  model: Type.Optional(closed({ profile: oneOf(["inherit", "fast", "balanced", "deep"]) })),
  tools: Type.Optional(closed({ allow: Type.Array(Capability) })),
  filesystem: Type.Optional(
    closed({ read: Type.Optional(Type.Unknown()), write: Type.Optional(Type.Unknown()) }),
  ),
  network: Type.Optional(closed({ allow: MaybeFlag })),
  providers: Type.Optional(Type.Unknown()),
});

export type AgentFrontmatter = Static<typeof schema>;
export type AgentCapability = Static<typeof Capability>;
