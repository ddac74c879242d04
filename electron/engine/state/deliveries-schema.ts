import { type Static, Type } from "@sinclair/typebox";
import {
  AGENT_IDS,
  type AgentId,
  type Blocker,
  type PackageComponent,
  type PartCause,
} from "../../../shared/delivery.ts";
import type { Contribution } from "../../../shared/extension.ts";
import type { Hint } from "../../../shared/hint.ts";
import type { Receipt } from "../base/config/entry.ts";

const Agent = Type.Unsafe<AgentId>({ enum: [...AGENT_IDS] });

const CopyKind = Type.Union([
  Type.Literal("skill"),
  Type.Literal("command"),
  Type.Literal("agent"),
  Type.Literal("instructions"),
  Type.Literal("package"),
  Type.Literal("plugin"),
  Type.Literal("marketplace"),
]);

const Link = Type.Object({
  agent: Agent,
  builtIn: Type.Boolean(),
  /** As it was when linked: the app does not see a variable that was set in a shell. */
  userFolder: Type.String(),
});

/** A folder or a file that Plugseal wrote. */
const OwnedCopy = Type.Object({
  path: Type.String(),
  kind: CopyKind,
  agents: Type.Array(Agent),
  extension: Type.Optional(Type.String()),
  /** Of what was written. Absent until the first write is known to have happened. */
  digest: Type.Optional(Type.String()),
  /** Of what was about to be written. After a crash, either may be there. */
  pending: Type.Optional(Type.String()),
  /** For a folder: the files of each. A whole plugin's are in its own index. */
  files: Type.Optional(Type.Array(Type.String())),
  pendingFiles: Type.Optional(Type.Array(Type.String())),
  /** The large folders of the extension's own data, each as it was when last searched. */
  searched: Type.Optional(Type.Record(Type.String(), Type.String())),
  /** `tracked`: git came to track it. `withdrawn`: it was removed since, and git may bring it back. */
  git: Type.Optional(Type.Union([Type.Literal("tracked"), Type.Literal("withdrawn")])),
});

/** An entry that Plugseal put in someone else's file. */
const OwnedEntry = Type.Object({
  kind: Type.Union([
    Type.Literal("gateway"),
    Type.Literal("server"),
    Type.Literal("hook"),
    Type.Literal("instructions"),
    Type.Literal("exclude"),
    Type.Literal("git-hook"),
    Type.Literal("permission"),
    Type.Literal("marketplace"),
  ]),
  file: Type.String(),
  /** Tells it from the other entries of its file. */
  name: Type.String(),
  agents: Type.Array(Agent),
  receipt: Type.Unsafe<Receipt>(
    Type.Object({
      entry: Type.Object({ type: Type.String() }),
      createdFile: Type.Boolean(),
      opened: Type.Array(Type.Object({ path: Type.Array(Type.String()) })),
    }),
  ),
  /** For a server: the plugin, and the server of it that the entry relays. */
  relay: Type.Optional(Type.Object({ id: Type.String(), server: Type.String() })),
  /** It was about to be written, and counts only if it is found there. */
  pending: Type.Optional(Type.Boolean()),
});

const Item = Type.Object({
  agent: Agent,
  kind: CopyKind,
  /** For a skill that does not go among the lone ones. */
  folder: Type.Optional(Type.Union([Type.Literal("pluginSkills"), Type.Literal("pluginTrees")])),
  /** Of the folder or file. */
  name: Type.String(),
  digest: Type.String(),
  executables: Type.Array(Type.String()),
});

/** Data in an offer that was just made, and text once it is stored. */
const HintText = Type.Unsafe<Hint>(Type.String());

const Component = Type.Object({
  id: Type.String(),
  hash: Type.String(),
  outcome: Type.Unsafe<PackageComponent["outcome"]>(Type.String()),
  description: HintText,
});

const AgentOmission = Type.Object({
  agent: Agent,
  part: Type.String(),
  cause: Type.Optional(Type.Unsafe<PartCause>(Type.String())),
  reason: HintText,
  hint: Type.Optional(HintText),
});

const AgentBlocker = Type.Object({
  agent: Agent,
  state: Type.Unsafe<Blocker["state"]>(Type.String()),
  reason: Type.String(),
  hint: HintText,
});

/** A plugin's own name, and its approved parts. */
const Contents = Type.Object({
  name: Type.String(),
  parts: Type.Array(
    Type.Object({
      kind: Type.Unsafe<Contribution["kind"]>(Type.String()),
      name: Type.String(),
      label: Type.String(),
      events: Type.Optional(Type.Array(Type.String())),
    }),
  ),
});

const OfferedServer = Type.Object({
  id: Type.String(),
  name: Type.String(),
  /** What Claude Code calls its plugin. */
  plugin: Type.String(),
  /** An agent's own config, a vendor's plugin, or a manifest that no agent reads. */
  from: Type.Union([Type.Literal("config"), Type.Literal("tree"), Type.Literal("manifest")]),
  approved: Type.Boolean(),
});

/** What an extension became. While its stamp is the same, it need not be parsed again. */
const Offer = Type.Object({
  extension: Type.String(),
  stamp: Type.String(),
  items: Type.Array(Item),
  /** Instructions for the agents that take them in a config file. */
  settings: Type.Array(Type.Object({ agent: Agent, text: Type.String() })),
  omissions: Type.Array(AgentOmission),
  /** What is in each package among the items, and what is not. */
  packages: Type.Array(
    Type.Object({ agent: Agent, name: Type.String(), components: Type.Array(Component) }),
  ),
  contents: Type.Optional(Contents),
  servers: Type.Optional(Type.Array(OfferedServer)),
  /** The blockers. */
  holds: Type.Array(AgentBlocker),
});

export const schema = Type.Object({
  version: Type.Union([Type.Literal(1), Type.Literal(2)]),
  workspace: Type.String(),
  /** For a git worktree: its id, and the name of its project's state folder. */
  worktree: Type.Optional(Type.Object({ id: Type.String(), project: Type.String() })),
  links: Type.Array(Link),
  copies: Type.Array(OwnedCopy),
  entries: Type.Array(OwnedEntry),
  /** Those that Plugseal created, and removes once they are empty. */
  folders: Type.Array(Type.String()),
  offers: Type.Array(Offer),
});

export type CopyKind = Static<typeof CopyKind>;
export type Link = Static<typeof Link>;
export type OwnedCopy = Static<typeof OwnedCopy>;
export type OwnedEntry = Static<typeof OwnedEntry>;
export type Item = Static<typeof Item>;
export type OfferedServer = Static<typeof OfferedServer>;
export type Offer = Static<typeof Offer>;
export type Deliveries = Static<typeof schema>;
