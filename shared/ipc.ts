import { type Static, type TUnsafe, Type } from "@sinclair/typebox";
import { AGENT_IDS } from "./delivery.ts";
import {
  ACCESS_MODES,
  APPROVAL_POLICIES,
  CAPABILITIES,
  OPERATION_TYPES,
  VERDICTS,
} from "./permissions.ts";
import { TEMPLATE_IDS } from "./templates.ts";

const closed = { additionalProperties: false };
const Text = Type.String({ maxLength: 4096 });
const Hash = Type.String({ pattern: "^[0-9a-f]{64}$" });
const Kind = Type.Union([Type.Literal("skill"), Type.Literal("plugin")]);
const Nothing = Type.Object({}, closed);
const Ref = Type.Object({ kind: Kind, id: Text }, closed);
const Key = Type.Object({ fingerprint: Hash }, closed);
const ServerRef = Type.Object({ ref: Ref, server: Text }, closed);
const LongText = Type.String({ maxLength: 1_000_000 });
const ReviewedPath = Type.Object({ digest: Hash, path: Text }, closed);
const Answers = Type.Array(Type.Object({ id: Text, hash: Hash }, closed), { maxItems: 1024 });
const ApprovalAnswers = Type.Array(
  Type.Object(
    {
      id: Text,
      hash: Hash,
      failOpen: Type.Optional(Type.Boolean()),
      acceptRisk: Type.Optional(Text),
    },
    closed,
  ),
  { maxItems: 1024 },
);
/** What is ticked of one plugin. `digest` is the tick for the package itself. */
const PluginTicks = Type.Object(
  { ref: Ref, digest: Type.Optional(Hash), boundaries: ApprovalAnswers },
  closed,
);
const Invocation = Type.Union([
  Type.Object({ command: Text, words: Type.Array(LongText, { maxItems: 1024 }) }, closed),
  /** `input` is JSON. */
  Type.Object({ tool: Text, input: LongText }, closed),
]);
const UpdateSource = Type.Union([
  /** Where it came from. */
  Type.Object({ type: Type.Literal("origin") }, closed),
  /** A rollback to the version that the last update replaced. */
  Type.Object({ type: Type.Literal("previous") }, closed),
  /** A new origin. `folder` raises the folder dialog. */
  Type.Object({ type: Type.Literal("folder") }, closed),
  Type.Object({ type: Type.Literal("remote"), source: Text }, closed),
]);

function oneOf<Word extends string>(words: readonly Word[]): TUnsafe<Word> {
  return Type.Unsafe<Word>(Type.Union(words.map((word) => Type.Literal(word))));
}

const Agent = Type.Object({ agent: oneOf(AGENT_IDS) }, closed);
const AgentLink = Type.Object(
  { agent: oneOf(AGENT_IDS), builtIn: Type.Boolean(), startCheck: Type.Boolean() },
  closed,
);

const RulesEdit = Type.Union([
  Type.Object(
    {
      key: oneOf(CAPABILITIES),
      pattern: Type.Optional(Text),
      value: Type.Optional(oneOf(VERDICTS)),
    },
    closed,
  ),
  Type.Object(
    { key: Type.Literal("approval_policy"), value: Type.Optional(oneOf(APPROVAL_POLICIES)) },
    closed,
  ),
  Type.Object(
    { key: Type.Literal("sandbox_mode"), value: Type.Optional(oneOf(ACCESS_MODES)) },
    closed,
  ),
]);

/** Everything the page may ask of main, with the input that main checks. No call takes a free path. */
export const calls = {
  getState: Nothing,
  /** Raises the folder dialog. */
  chooseWorkspace: Nothing,
  /** `root` must be Personal's or one of the recent workspaces. */
  switchWorkspace: Type.Object({ root: Text }, closed),
  forgetWorkspace: Type.Object({ root: Text }, closed),

  /** Raises the file or folder dialog. */
  chooseImport: Type.Object(
    { mode: Type.Union([Type.Literal("file"), Type.Literal("folder")]) },
    closed,
  ),
  /** The reference plugin is `release-review`. */
  previewBundled: Type.Object({ id: Text }, closed),
  /** `index` is the candidate's place in the scan. */
  previewCandidate: Type.Object({ scan: Text, index: Type.Integer({ minimum: 0 }) }, closed),
  /** Fetches a plugin that settings declare, and that is missing. */
  previewDeclared: Ref,
  /** Reads the source of an expired or spent preview again. */
  previewAgain: Type.Object({ token: Text }, closed),
  importPreview: Type.Object({ token: Text, as: Type.Optional(Text) }, closed),
  /** Instead of `importPreview`: also writes its entry into the settings. It approves nothing. */
  declarePreview: Type.Object({ token: Text }, closed),
  discardPreview: Nothing,

  /** Raises the folder dialog, for the folder to make it in. */
  createPackage: Type.Object(
    {
      format: oneOf(TEMPLATE_IDS),
      name: Text,
      description: Text,
      author: Type.Optional(Text),
      advanced: Type.Optional(Type.Boolean()),
      typescript: Type.Optional(Type.Boolean()),
    },
    closed,
  ),
  /** Raises the folder dialog, and then asks where to save the archive. */
  packPackage: Nothing,

  getCatalogue: Nothing,
  searchGitHub: Type.Object({ query: Text }, closed),
  /** Takes a place on GitHub, an `npm:` spec or a git address, and never a path. */
  scanRemote: Type.Object({ source: Text, ref: Type.Optional(Text) }, closed),
  /** Stops every search, scan, download and update check that is under way. */
  cancelFetching: Nothing,
  /** Kept in memory until the app quits, and never sent back. Null forgets it. */
  setGitHubToken: Type.Object({ token: Type.Union([Text, Type.Null()]) }, closed),

  /** Only reads. */
  checkUpdates: Nothing,
  previewUpdate: Type.Object({ ref: Ref, from: UpdateSource }, closed),
  /** Raises the native confirmation. A cancelled one leaves the token valid. */
  applyUpdate: Type.Object(
    { token: Text, boundaries: ApprovalAnswers, replaceEdits: Type.Boolean() },
    closed,
  ),

  review: Ref,
  /** Serves the bytes of the open preview or of the last review, never the disk. */
  readFile: ReviewedPath,
  /** `against: "installed"` gives the diffs of `localEdits`. */
  diffFile: Type.Object(
    { digest: Hash, path: Text, against: Type.Optional(Type.Literal("installed")) },
    closed,
  ),
  describeBoundaries: Type.Object({ digest: Hash }, closed),

  previewRequirements: Ref,
  /** Raises the native confirmation. A cancelled one leaves the token valid. */
  approveRequirements: Type.Object(
    { token: Text, plugins: Type.Array(PluginTicks, { minItems: 1, maxItems: 1024 }) },
    closed,
  ),
  select: Ref,
  unselect: Ref,
  decline: Type.Object({ ref: Ref, ruleId: Text, reason: Text }, closed),
  undecline: Ref,

  /** Raises the native confirmation. Also approves more boundaries of an enabled extension. */
  enable: Type.Object({ ref: Ref, digest: Hash, boundaries: ApprovalAnswers }, closed),
  disable: Ref,
  revokeBoundary: Type.Object({ ref: Ref, boundary: Text }, closed),
  /** Puts the sealed copy back. Edited files go to the trash. */
  restore: Ref,
  remove: Ref,
  recover: Type.Object({ entry: Text }, closed),
  /** Deletes unused sealed copies and old trash, after a native confirmation. */
  prune: Nothing,
  revokePublisher: Key,
  showFolder: Ref,
  showLedger: Nothing,

  listCredentials: Ref,
  /** The value is never sent back. */
  setCredential: Type.Object({ ref: Ref, server: Text, field: Text, value: LongText }, closed),
  clearCredential: Type.Object({ ref: Ref, server: Text, field: Text }, closed),

  /** Starts nothing. */
  getServerTest: ServerRef,
  startServer: ServerRef,
  stopServer: ServerRef,
  /** Raises the native confirmation. `hash` is that of the list on screen. */
  approveTools: Type.Object({ ref: Ref, server: Text, hash: Hash }, closed),
  /** `input` is JSON. Raises the native confirmation if the rules say to ask. */
  callTool: Type.Object({ ref: Ref, server: Text, tool: Text, input: LongText }, closed),

  /** Raises the native confirmation if the rules say to ask. */
  runProgram: Type.Object({ ref: Ref, invocation: Invocation }, closed),
  stopProgram: Ref,
  /** Hashes the sealed copy again, and runs nothing. */
  auditTools: Ref,
  /** Sets the approved modules up, which is the only way to learn what one offers. */
  loadModule: Ref,
  listSettings: Ref,
  /** `text` is the value as it was typed. Without it, the setting returns to its default. */
  changeSetting: Type.Object({ ref: Ref, key: Text, text: Type.Optional(LongText) }, closed),

  listAgents: Nothing,
  /** The three plans only read. */
  planSync: Nothing,
  planLink: AgentLink,
  planUnlink: Agent,
  /** Raises the native confirmation. Also changes the options of a linked agent. */
  linkAgent: AgentLink,
  unlinkAgent: Agent,
  syncDeliveries: Nothing,

  /** This workspace's and Personal's, leaving out an empty one. */
  getInventories: Nothing,
  previewAdoption: Type.Object(
    { id: Text, personal: Type.Boolean(), as: Type.Optional(Text) },
    closed,
  ),
  /** Raises the native confirmation. A cancelled one leaves the token valid. */
  adopt: Type.Object({ token: Text, boundaries: ApprovalAnswers }, closed),

  getLockfile: Nothing,
  writeLockfile: Nothing,
  /** Brings in what the lockfile names, disabled. */
  restoreLocked: Nothing,
  listReviewers: Nothing,
  /** Raises the native confirmation. */
  trustReviewer: Key,
  revokeReviewer: Key,
  getReviewedSet: Key,
  /** Raises the native confirmation. `hash` is that of the set on screen. */
  enableReviewed: Type.Object({ fingerprint: Hash, hash: Hash }, closed),
  /** Raises the native confirmation, and signs with the default key. */
  signReview: Type.Object({ ref: Ref, digest: Hash, boundaries: Answers }, closed),

  getPermissions: Nothing,
  /** Raises the native confirmation if the edit loosens anything. */
  editRules: RulesEdit,
  /** `name` is that of one of the project's rules files. */
  reviewRules: Type.Object({ name: Text }, closed),
  /** Raises the native confirmation. */
  approveRules: Type.Object({ name: Text, digest: Hash }, closed),
  revokeRules: Type.Object({ name: Text }, closed),
  /** Only decides. Nothing is run. */
  explainCall: Type.Object({ type: oneOf(OPERATION_TYPES), subject: Text }, closed),

  getActivity: Nothing,
  copyText: Type.Object({ text: LongText }, closed),
};

export type CallName = keyof typeof calls;
export type CallInput<Name extends CallName> = Static<(typeof calls)[Name]>;
