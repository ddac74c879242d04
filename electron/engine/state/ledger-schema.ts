import { type Static, Type } from "@sinclair/typebox";
import { AGENT_IDS, type AgentId } from "../../../shared/delivery.ts";
import type { BoundaryDeclaration } from "../../../shared/extension.ts";
import type { FormatId } from "../../../shared/format-id.ts";
import type { ToolHook } from "../../../shared/local-tool.ts";
import { FORMATS } from "../formats/table.ts";
import { SwitchReceipt } from "./switch-schema.ts";

const Hash = Type.String({ pattern: "^[0-9a-f]{64}$" });

const Options = Type.Record(Type.String(), Type.Unknown());

const Placement = Type.Object({
  sourceId: Type.Optional(Type.String()),
  selected: Type.Optional(Type.Union([Type.Literal("required"), Type.Literal("recommended")])),
  module: Type.Optional(Type.String()),
  options: Type.Optional(Options),
  optionsById: Type.Optional(Type.Record(Type.String(), Options)),
});

/** Enough of a composite plugin to tell its selection from the ledger alone. */
const CompositeTerms = Type.Object({
  stableId: Type.Optional(Type.String()),
  requires: Type.Array(
    Type.Object({
      id: Type.String(),
      identity: Type.Optional(Type.String()),
      optional: Type.Boolean(),
    }),
  ),
  /** The required ones. */
  members: Type.Array(Type.Object({ id: Type.String(), hash: Hash })),
});

/** What a digest was read as. While the bytes hash the same, a list need not parse them again. */
const summaryFields = {
  digest: Hash,
  format: Type.Unsafe<FormatId>({ enum: FORMATS.map((format) => format.id) }),
  name: Type.String(),
  description: Type.String(),
  version: Type.Optional(Type.String()),
  identity: Type.Optional(Type.String()),
  placement: Type.Optional(Placement),
  bundle: Type.Optional(CompositeTerms),
};

export const Summary = Type.Object(summaryFields);

const Approval = Type.Object({
  ...summaryFields,
  approvedAt: Type.String(),
  /** Execute bits are outside the digest, and part of the sealed copy. */
  executables: Type.Array(Type.String()),
  /** The fingerprint of the key that signed these bytes. */
  signer: Type.Optional(Hash),
  /** The fingerprint of the reviewer on whose word they were approved. */
  reviewer: Type.Optional(Hash),
  /** All that these bytes declare, so that a list can say what is off. Absent in version 1. */
  parts: Type.Optional(
    Type.Array(
      Type.Object({
        id: Type.String(),
        kind: Type.Unsafe<BoundaryDeclaration["kind"]>(Type.String()),
        hash: Hash,
      }),
    ),
  ),
});

const entry = Type.Optional(Type.String());

const dependencies = Type.Optional(
  Type.Array(
    Type.Object({
      path: Type.String(),
      name: Type.String(),
      version: Type.String(),
      integrity: Type.String(),
    }),
  ),
);

const github = {
  type: Type.Literal("github"),
  repository: Type.String(),
  repositoryId: Type.Number(),
  ref: Type.Optional(Type.String()),
  commit: Type.String(),
  path: Type.String(),
  entry,
  unconfirmed: Type.Optional(Type.Boolean()),
  archived: Type.Optional(Type.Boolean()),
  dependencies,
};

const npm = {
  type: Type.Literal("npm"),
  name: Type.String(),
  wanted: Type.String(),
  version: Type.String(),
  integrity: Type.String(),
  registry: Type.String(),
  path: Type.String(),
  entry,
  dependencies,
};

const git = {
  type: Type.Literal("git"),
  url: Type.String(),
  ref: Type.Optional(Type.String()),
  commit: Type.String(),
  path: Type.String(),
  entry,
  reported: Type.Optional(Type.Boolean()),
  dependencies,
};

const UNLISTED = [
  Type.Object({ type: Type.Literal("path"), path: Type.String(), entry }),
  Type.Object({ type: Type.Literal("zip"), path: Type.String(), folder: Type.String(), entry }),
  Type.Object({ type: Type.Literal("bundled"), id: Type.String() }),
  Type.Object({
    type: Type.Literal("listing"),
    name: Type.String(),
    version: Type.String(),
    way: Type.String(),
    server: Type.String(),
  }),
];

const listedBy = Type.Optional(
  Type.Object({
    marketplace: Type.Union([...UNLISTED, Type.Object(github), Type.Object(npm), Type.Object(git)]),
    file: Type.String(),
    name: Type.String(),
    defines: Type.Optional(Type.Boolean()),
  }),
);

export const Origin = Type.Union([
  ...UNLISTED,
  Type.Object({ ...github, listedBy }),
  Type.Object({ ...npm, listedBy }),
  Type.Object({ ...git, listedBy }),
]);

const ToolHookTerms = Type.Object({
  effect: Type.Unsafe<ToolHook["effect"]>(Type.String()),
  toolNames: Type.Array(Type.String()),
  failurePolicy: Type.Unsafe<ToolHook["failurePolicy"]>(Type.String()),
  errorVisibility: Type.Unsafe<ToolHook["errorVisibility"]>(Type.String()),
});

/** Kept with a hook's approval, so that its calls are known without reading its extension. */
const HookTerms = Type.Object({
  event: Type.String(),
  matcher: Type.Optional(Type.String()),
  /** These three are for a program's hook. Its `event` is the first that its point stands for. */
  point: Type.Optional(
    Type.Union([
      Type.Literal("session_start"),
      Type.Literal("session_end"),
      Type.Literal("chat_message"),
      Type.Literal("tool_execute_before"),
      Type.Literal("tool_execute_after"),
      Type.Literal("error_handle"),
    ]),
  ),
  pattern: Type.Optional(Type.String()),
  priority: Type.Optional(Type.Number()),
  toolHook: Type.Optional(ToolHookTerms),
  /** Its place among the extension's hooks. */
  order: Type.Number(),
  /** For a vendor hook that the agent does not wait for, and that so is no guard. */
  background: Type.Optional(Type.Boolean()),
  /** For a vendor hook that is no command. */
  handler: Type.Optional(Type.String()),
  failOpen: Type.Boolean(),
  /** With `failOpen`: its own failure counts as its agent says, and Plugseal's blocks. */
  agentRules: Type.Optional(Type.Boolean()),
  mayGrant: Type.Optional(Type.Boolean()),
});

const CodeAccess = Type.Object({
  confined: Type.Boolean(),
  network: Type.Boolean(),
  hosts: Type.Optional(Type.Array(Type.String())),
  read: Type.Array(Type.String()),
  write: Type.Array(Type.String()),
});

/** The npm packages that a server runs from. */
const SealedPackages = Type.Object({
  /** What was accepted: the boundary's own hash together with every package's. */
  hash: Hash,
  /** Of their files on this system, and of their list. Each names a folder of the store. */
  digest: Hash,
  list: Hash,
});

const BoundaryApproval = Type.Object({
  id: Type.String(),
  hash: Hash,
  approvedAt: Type.String(),
  hook: Type.Optional(HookTerms),
  packages: Type.Optional(SealedPackages),
  /** Absent in version 1, and where the system could not confine. The code then runs unconfined. */
  access: Type.Optional(CodeAccess),
  /** For a vendor guard that a later version has not replaced yet: the bytes that it runs from. */
  earlier: Type.Optional(Approval),
});

/** How a boundary lost its approval, kept until it has one again. */
const Ending = Type.Object({
  id: Type.String(),
  by: Type.Union([Type.Literal("revoke"), Type.Literal("change")]),
  /** After a change: what the next version is offered. */
  access: Type.Optional(CodeAccess),
});

/** A plugin of an agent's own that an adoption switched off. */
const AdoptedFrom = Type.Object({
  agent: Type.Unsafe<AgentId>({ enum: [...AGENT_IDS] }),
  key: Type.String(),
  receipt: SwitchReceipt,
});

/** Where an adopted skill was: a folder that is now this entry of the trash, or a link. */
const FormerPlace = Type.Union([
  Type.Object({ path: Type.String(), trash: Type.String() }),
  Type.Object({ path: Type.String(), target: Type.String() }),
]);

const LedgerRecord = Type.Object({
  kind: Type.Union([Type.Literal("skill"), Type.Literal("plugin")]),
  id: Type.String(),
  location: Type.String(),
  origin: Type.Optional(Origin),
  adoptedFrom: Type.Optional(Type.Array(AdoptedFrom)),
  formerPlaces: Type.Optional(Type.Array(FormerPlace)),
  /** By agent: the user's rules about tools, from the entry of a server that was adopted. */
  toolRules: Type.Optional(Type.Record(Type.String(), Type.Record(Type.String(), Type.Unknown()))),
  imported: Type.Optional(Summary),
  /** Kept while disabled, so that the next review can show what changed. */
  approval: Type.Optional(Approval),
  /** What the last update replaced, to roll back to: its files, its servers' packages, or both. */
  previous: Type.Optional(
    Type.Object({
      approval: Approval,
      origin: Type.Optional(Origin),
      packages: Type.Optional(Type.Record(Type.String(), SealedPackages)),
    }),
  ),
  enabled: Type.Boolean(),
  boundaries: Type.Array(BoundaryApproval),
  ended: Type.Optional(Type.Array(Ending)),
  /** The local origin of its selection. Like a decline, it is intent and approves nothing. */
  selected: Type.Optional(Type.Boolean()),
  declined: Type.Optional(
    Type.Object({ ruleId: Type.String(), reason: Type.String(), declinedAt: Type.String() }),
  ),
  /** What the user set, by key. */
  settings: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
});

export const schema = Type.Object({
  version: Type.Union([Type.Literal(1), Type.Literal(2)]),
  workspace: Type.String(),
  extensions: Type.Array(LedgerRecord),
  /** By a git worktree's id, its records of bytes that the project does not have. */
  worktrees: Type.Optional(Type.Record(Type.String(), Type.Array(LedgerRecord))),
  publishers: Type.Array(
    Type.Object({ fingerprint: Hash, name: Type.String(), trustedAt: Type.String() }),
  ),
  reviewers: Type.Optional(
    Type.Array(Type.Object({ fingerprint: Hash, trustedAt: Type.String() })),
  ),
});

export type Summary = Static<typeof Summary>;
export type FormerPlace = Static<typeof FormerPlace>;
export type AdoptedFrom = Static<typeof AdoptedFrom>;
export type Approval = Static<typeof Approval>;
export type SealedPackages = Static<typeof SealedPackages>;
export type Ending = Static<typeof Ending>;
export type HookTerms = Static<typeof HookTerms>;
export type LedgerRecord = Static<typeof LedgerRecord>;
export type LedgerFile = Static<typeof schema>;
