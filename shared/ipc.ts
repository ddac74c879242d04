import { type Static, type TSchema, type TUnsafe, Type } from "@sinclair/typebox";
import type { Clutter } from "./clutter.ts";
import {
  AGENT_IDS,
  type AgentStatus,
  type DeliveryOverview,
  type DeliveryPlan,
  type DeliveryStatus,
  type IncompleteStates,
} from "./delivery.ts";
import type { Catalogue, RepositorySearch, Scan, UpdateCheck } from "./discovery.ts";
import type { Diagnosis, Verdict } from "./health.ts";
import type { Adopted, AdoptedPlugin } from "./inventory.ts";
import type {
  Activity,
  AdoptionPreview,
  AppState,
  AuditedTools,
  BoundarySupport,
  LockfileState,
  Opened,
  Packed,
  Preview,
  ProgramRun,
  RequirementsPreview,
  ServerPreview,
  ServerTest,
  SignedPackage,
  ToolReply,
  UpdatePreview,
  WorkspaceInventory,
} from "./ipc-results.ts";
import type { ModuleReport } from "./modules.ts";
import type { AddedServer, RegistrySearch } from "./new-server.ts";
import { LONGEST_QUERY, type PackageSearch } from "./package-search.ts";
import {
  ACCESS_MODES,
  APPROVAL_POLICIES,
  CAPABILITIES,
  type Decision,
  OPERATION_TYPES,
  type PermissionsOverview,
  type RulesReview,
  VERDICTS,
} from "./permissions.ts";
import type { SettingState } from "./program.ts";
import type { FileChange, FileContent, FileDiff, Review } from "./review.ts";
import type { CredentialStatus } from "./runtime.ts";
import type { SignedOut, SignInStatus } from "./sign-in.ts";
import type { LockInstall, LockReport, ReviewedSet, Reviewer } from "./team.ts";
import { TEMPLATE_IDS } from "./templates.ts";
import type { Installed, TrashEntry } from "./workspace.ts";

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
const Paths = Type.Array(Text, { maxItems: 64 });
const CodeAccess = Type.Object(
  {
    confined: Type.Boolean(),
    network: Type.Boolean(),
    hosts: Type.Optional(Type.Array(Text, { maxItems: 64 })),
    read: Paths,
    write: Paths,
  },
  closed,
);
const ApprovalAnswers = Type.Array(
  Type.Object(
    {
      id: Text,
      hash: Hash,
      failOpen: Type.Optional(Type.Boolean()),
      failClosed: Type.Optional(Type.Boolean()),
      mayGrant: Type.Optional(Type.Boolean()),
      acceptRisk: Type.Optional(Text),
      access: Type.Optional(CodeAccess),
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
const AgentLink = Type.Object({ agent: oneOf(AGENT_IDS), builtIn: Type.Boolean() }, closed);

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

interface Row<Input extends TSchema, Result> {
  input: Input;
  /** The window's state is sent again before the call returns, also when it failed half way. */
  changes: boolean;
  /** Only its type is used. */
  result?: { value: Result };
}

interface RowMaker<Input extends TSchema> {
  gives<Result>(): Row<Input, Result>;
}

function call<Input extends TSchema>(input: Input): RowMaker<Input> {
  return { gives: () => ({ input, changes: false }) };
}

function changes<Input extends TSchema>(input: Input): RowMaker<Input> {
  return { gives: () => ({ input, changes: true }) };
}

/**
 * Everything the page may ask of main, with the input that main checks. No call takes a free path.
 * A result of null stands for a native dialog that was cancelled, or for nothing to report.
 */
export const calls = {
  getState: call(Nothing).gives<AppState>(),
  /** Raises the folder dialog. */
  chooseWorkspace: changes(Nothing).gives<null>(),
  /** `root` must be Personal's or one of the recent workspaces. */
  switchWorkspace: changes(Type.Object({ root: Text }, closed)).gives<null>(),
  forgetWorkspace: changes(Type.Object({ root: Text }, closed)).gives<null>(),

  /** Raises the file or folder dialog. */
  chooseImport: call(
    Type.Object({ mode: Type.Union([Type.Literal("file"), Type.Literal("folder")]) }, closed),
  ).gives<Opened | null>(),
  /** The reference plugin is `release-review`. */
  previewBundled: call(Type.Object({ id: Text }, closed)).gives<Preview>(),
  /** `index` is the candidate's place in the scan. */
  previewCandidate: call(
    Type.Object({ scan: Text, index: Type.Integer({ minimum: 0 }) }, closed),
  ).gives<Preview>(),
  /** Fetches a plugin that settings declare, and that is missing. */
  previewDeclared: call(Ref).gives<Preview>(),
  /** Reads the source of an expired or spent preview again. */
  previewAgain: call(Type.Object({ token: Text }, closed)).gives<Preview>(),
  importPreview: changes(
    Type.Object({ token: Text, as: Type.Optional(Text) }, closed),
  ).gives<Installed>(),
  /** Instead of `importPreview`: also writes its entry into the settings. It approves nothing. */
  declarePreview: changes(Type.Object({ token: Text }, closed)).gives<Installed>(),
  /** `text` is a server's JSON, command or URL, or `registry:<name>`. Its secrets never come back. */
  previewServer: call(Type.Object({ text: LongText, name: Text }, closed)).gives<ServerPreview>(),
  importServer: changes(Type.Object({ token: Text }, closed)).gives<AddedServer>(),
  discardPreview: call(Nothing).gives<null>(),

  /** Raises the folder dialog, for the folder to make it in. Gives the new folder. */
  createPackage: call(
    Type.Object(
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
  ).gives<string | null>(),
  /** Raises the folder dialog, and then asks where to save the archive. */
  packPackage: call(Nothing).gives<Packed | null>(),
  /** Raises the folder dialog and the native confirmation, and signs with the default key. */
  signPackage: call(
    Type.Object({ publisher: Type.Optional(Text) }, closed),
  ).gives<SignedPackage | null>(),

  getCatalogue: call(Nothing).gives<Catalogue>(),
  searchServers: call(Type.Object({ query: Text }, closed)).gives<RegistrySearch>(),
  searchGitHub: call(Type.Object({ query: Text }, closed)).gives<RepositorySearch>(),
  /** Takes a place on GitHub, an `npm:` spec or a git address, and never a path. */
  scanRemote: call(Type.Object({ source: Text, ref: Type.Optional(Text) }, closed)).gives<Scan>(),
  /** Stops every search, scan, download and update check that is under way. */
  cancelFetching: call(Nothing).gives<null>(),
  /** Kept in memory until the app quits, and never sent back. Null forgets it. */
  setGitHubToken: changes(
    Type.Object({ token: Type.Union([Text, Type.Null()]) }, closed),
  ).gives<null>(),

  /** Only reads. */
  checkUpdates: call(Nothing).gives<UpdateCheck[]>(),
  previewUpdate: call(
    Type.Object({ ref: Ref, from: UpdateSource }, closed),
  ).gives<UpdatePreview | null>(),
  /** Raises the native confirmation. A cancelled one leaves the token valid. */
  applyUpdate: changes(
    Type.Object({ token: Text, boundaries: ApprovalAnswers, replaceEdits: Type.Boolean() }, closed),
  ).gives<"updated" | "cancelled">(),

  review: call(Ref).gives<Review>(),
  /** For what cannot be reviewed: how it differs from what was approved. `diffFile` takes `digest`. */
  compareBroken: call(Ref).gives<{ digest: string; files: FileChange[] } | null>(),
  /** Serves the bytes of the open preview or of the last review, never the disk. */
  readFile: call(ReviewedPath).gives<FileContent>(),
  /** Searches the same bytes for plain text, in any letter case. */
  searchFiles: call(
    Type.Object(
      { digest: Hash, query: Type.String({ minLength: 1, maxLength: LONGEST_QUERY }) },
      closed,
    ),
  ).gives<PackageSearch>(),
  /** `against: "installed"` gives the diffs of `localEdits`. */
  diffFile: call(
    Type.Object(
      { digest: Hash, path: Text, against: Type.Optional(Type.Literal("installed")) },
      closed,
    ),
  ).gives<FileDiff>(),
  describeBoundaries: call(Type.Object({ digest: Hash }, closed)).gives<BoundarySupport[]>(),

  previewRequirements: call(Ref).gives<RequirementsPreview>(),
  /** Raises the native confirmation. A cancelled one leaves the token valid. */
  approveRequirements: changes(
    Type.Object(
      { token: Text, plugins: Type.Array(PluginTicks, { minItems: 1, maxItems: 1024 }) },
      closed,
    ),
  ).gives<"approved" | "cancelled">(),
  select: changes(Ref).gives<null>(),
  unselect: changes(Ref).gives<null>(),
  decline: changes(Type.Object({ ref: Ref, ruleId: Text, reason: Text }, closed)).gives<null>(),
  undecline: changes(Ref).gives<null>(),

  /** Raises the native confirmation. Also approves more boundaries of an enabled extension. */
  enable: changes(
    Type.Object({ ref: Ref, digest: Hash, boundaries: ApprovalAnswers }, closed),
  ).gives<"enabled" | "cancelled">(),
  disable: changes(Ref).gives<null>(),
  revokeBoundary: changes(Type.Object({ ref: Ref, boundary: Text }, closed)).gives<null>(),
  /** Puts the sealed copy back. Edited files go to the trash. */
  restore: changes(Ref).gives<TrashEntry | null>(),
  remove: changes(Ref).gives<TrashEntry | null>(),
  /** Raises the native confirmation if it would be enabled again. Null when that is cancelled. */
  recover: changes(Type.Object({ entry: Text }, closed)).gives<Installed | null>(),
  /** Deletes unused sealed copies and old trash, after a native confirmation. Gives what was deleted. Null when the person said no. */
  prune: changes(Nothing).gives<Clutter | null>(),
  revokePublisher: changes(Key).gives<null>(),
  showFolder: call(Ref).gives<null>(),
  showLedger: call(Nothing).gives<null>(),

  listCredentials: call(Ref).gives<CredentialStatus[]>(),
  /** The value is never sent back. */
  setCredential: changes(
    Type.Object({ ref: Ref, server: Text, field: Text, value: LongText }, closed),
  ).gives<null>(),
  clearCredential: changes(
    Type.Object({ ref: Ref, server: Text, field: Text }, closed),
  ).gives<null>(),

  listSignIns: call(Ref).gives<SignInStatus[]>(),
  /** Opens the system's browser, and returns once the user is done there. */
  signIn: changes(ServerRef).gives<"signed-in" | "cancelled">(),
  cancelSignIn: call(Nothing).gives<null>(),
  signOut: changes(ServerRef).gives<SignedOut>(),

  /** Starts nothing. */
  getServerTest: call(ServerRef).gives<ServerTest>(),
  startServer: call(ServerRef).gives<null>(),
  stopServer: call(ServerRef).gives<null>(),
  /** Raises the native confirmation. `hash` is that of the list on screen. */
  approveTools: call(
    Type.Object(
      {
        ref: Ref,
        server: Text,
        hash: Hash,
        asks: Type.Optional(Type.Union([Type.Literal("plugseal"), Type.Literal("agent")])),
      },
      closed,
    ),
  ).gives<"approved" | "cancelled">(),
  /** `input` is JSON. Raises the native confirmation if the rules say to ask. */
  callTool: call(
    Type.Object({ ref: Ref, server: Text, tool: Text, input: LongText }, closed),
  ).gives<ToolReply | null>(),

  /** Raises the native confirmation if the rules say to ask. */
  runProgram: call(Type.Object({ ref: Ref, invocation: Invocation }, closed)).gives<ProgramRun>(),
  stopProgram: call(Ref).gives<null>(),
  /** Hashes the sealed copy again, and runs nothing. */
  auditTools: call(Ref).gives<AuditedTools>(),
  /** Sets the approved modules up, which is the only way to learn what one offers. */
  loadModule: call(Ref).gives<ModuleReport>(),
  listSettings: call(Ref).gives<SettingState[]>(),
  /** `text` is the value as it was typed. Without it, the setting returns to its default. */
  changeSetting: changes(
    Type.Object({ ref: Ref, key: Text, text: Type.Optional(LongText) }, closed),
  ).gives<SettingState[]>(),

  listAgents: call(Nothing).gives<AgentStatus[]>(),
  listIncomplete: call(Nothing).gives<IncompleteStates>(),
  getIncomplete: call(Type.Object({ ref: Ref }, closed)).gives<DeliveryStatus[]>(),
  /** The three plans only read. */
  planSync: call(Nothing).gives<DeliveryOverview>(),
  planLink: call(AgentLink).gives<DeliveryPlan>(),
  planUnlink: call(Agent).gives<DeliveryPlan>(),
  /** Raises the native confirmation. Also changes the options of a linked agent. */
  linkAgent: changes(AgentLink).gives<DeliveryPlan | null>(),
  unlinkAgent: changes(Agent).gives<DeliveryPlan>(),
  syncDeliveries: changes(Nothing).gives<DeliveryPlan>(),

  /** This workspace's and Personal's, leaving out an empty one. */
  getInventories: call(Nothing).gives<WorkspaceInventory[]>(),
  previewAdoption: call(
    Type.Object({ id: Text, personal: Type.Boolean(), as: Type.Optional(Text) }, closed),
  ).gives<AdoptionPreview>(),
  /** Raises the native confirmation. A cancelled one leaves the token valid. */
  adopt: changes(
    Type.Object({ token: Text, boundaries: ApprovalAnswers }, closed),
  ).gives<Adopted | null>(),
  /** Raises the native confirmation. */
  undoAdoption: changes(
    Type.Object({ id: Text, personal: Type.Boolean() }, closed),
  ).gives<AdoptedPlugin | null>(),

  getLockfile: call(Nothing).gives<LockfileState | null>(),
  writeLockfile: changes(Nothing).gives<LockReport>(),
  /** Brings in what the lockfile names, disabled. */
  restoreLocked: changes(Nothing).gives<LockInstall>(),
  listReviewers: call(Nothing).gives<Reviewer[]>(),
  /** Raises the native confirmation. */
  trustReviewer: changes(Key).gives<"trusted" | "cancelled">(),
  /** Gives what was disabled with it. */
  revokeReviewer: changes(Key).gives<string[]>(),
  getReviewedSet: call(Key).gives<ReviewedSet>(),
  /** Raises the native confirmation. `hash` is that of the set on screen. */
  enableReviewed: changes(Type.Object({ fingerprint: Hash, hash: Hash }, closed)).gives<
    "enabled" | "cancelled"
  >(),
  /** Raises the native confirmation, and signs with the default key. Gives the record's file. */
  signReview: changes(
    Type.Object(
      { ref: Ref, digest: Hash, boundaries: Answers, expires: Type.Optional(Text) },
      closed,
    ),
  ).gives<string | null>(),
  /** Raises the native confirmation, and signs with the default key. Gives the withdrawal's file. */
  withdrawReview: changes(Type.Object({ ref: Ref }, closed)).gives<string | null>(),

  getPermissions: call(Nothing).gives<PermissionsOverview>(),
  /** Raises the native confirmation if the edit loosens anything. */
  editRules: changes(RulesEdit).gives<"saved" | "cancelled">(),
  /** `name` is that of one of the project's rules files. */
  reviewRules: call(Type.Object({ name: Text }, closed)).gives<RulesReview>(),
  /** Raises the native confirmation. */
  approveRules: changes(Type.Object({ name: Text, digest: Hash }, closed)).gives<
    "approved" | "cancelled"
  >(),
  revokeRules: changes(Type.Object({ name: Text }, closed)).gives<null>(),
  /** Only decides. Nothing is run. */
  explainCall: call(
    Type.Object({ type: oneOf(OPERATION_TYPES), subject: Text }, closed),
  ).gives<Decision>(),

  verify: call(Nothing).gives<Verdict>(),
  diagnose: call(Nothing).gives<Diagnosis>(),
  /** Does whatever takes no approval and no choice, and checks again. */
  repair: changes(Nothing).gives<Diagnosis>(),

  getActivity: call(Nothing).gives<Activity>(),
  copyText: call(Type.Object({ text: LongText }, closed)).gives<null>(),
};

export type CallName = keyof typeof calls;

export type CallInput<Name extends CallName> = Static<(typeof calls)[Name]["input"]>;

export type CallResults = {
  [Name in CallName]: NonNullable<(typeof calls)[Name]["result"]>["value"];
};
