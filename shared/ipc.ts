import { type Static, Type } from "@sinclair/typebox";
import type { Catalogue, Progress, RepositorySearch, Scan, UpdateCheck } from "./discovery.ts";
import type { Failure } from "./failure.ts";
import type { FileContent, FileDiff, Review } from "./review.ts";
import type {
  Installed,
  JournalEvent,
  TrashEntry,
  TrustedPublisher,
  WorkspaceInfo,
} from "./workspace.ts";

const closed = { additionalProperties: false };
const Text = Type.String({ maxLength: 4096 });
const Hash = Type.String({ pattern: "^[0-9a-f]{64}$" });
const Kind = Type.Union([Type.Literal("skill"), Type.Literal("plugin")]);
const Nothing = Type.Object({}, closed);
const Ref = Type.Object({ kind: Kind, id: Text }, closed);
const ReviewedPath = Type.Object({ digest: Hash, path: Text }, closed);
const BoundaryPins = Type.Array(Type.Object({ id: Text, hash: Hash }, closed), { maxItems: 1024 });
const UpdateSource = Type.Union([
  /** Where it came from. */
  Type.Object({ type: Type.Literal("origin") }, closed),
  /** A rollback to the version that the last update replaced. */
  Type.Object({ type: Type.Literal("previous") }, closed),
  /** A new origin. `folder` raises the folder dialog. */
  Type.Object({ type: Type.Literal("folder") }, closed),
  Type.Object({ type: Type.Literal("github"), source: Text }, closed),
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
  /** Reads the source of an expired or spent preview again. */
  previewAgain: Type.Object({ token: Text }, closed),
  importPreview: Type.Object({ token: Text, as: Type.Optional(Text) }, closed),
  discardPreview: Nothing,

  getCatalogue: Nothing,
  searchGitHub: Type.Object({ query: Text }, closed),
  /** Takes `owner/repo` or a GitHub URL, and never a path. */
  scanGitHub: Type.Object({ source: Text, ref: Type.Optional(Text) }, closed),
  /** Stops every search, scan, download and update check that is under way. */
  cancelFetching: Nothing,
  /** Kept in memory until the app quits, and never sent back. Null forgets it. */
  setGitHubToken: Type.Object({ token: Type.Union([Text, Type.Null()]) }, closed),

  /** Only reads. */
  checkUpdates: Nothing,
  previewUpdate: Type.Object({ ref: Ref, from: UpdateSource }, closed),
  /** Raises the native confirmation. A cancelled one leaves the token valid. */
  applyUpdate: Type.Object(
    { token: Text, boundaries: BoundaryPins, replaceEdits: Type.Boolean() },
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

  /** Raises the native confirmation. Also approves more boundaries of an enabled extension. */
  enable: Type.Object({ ref: Ref, digest: Hash, boundaries: BoundaryPins }, closed),
  disable: Ref,
  revokeBoundary: Type.Object({ ref: Ref, boundary: Text }, closed),
  /** Puts the sealed copy back. Edited files go to the trash. */
  restore: Ref,
  remove: Ref,
  recover: Type.Object({ entry: Text }, closed),
  revokePublisher: Type.Object({ fingerprint: Hash }, closed),
  showFolder: Ref,

  getActivity: Nothing,
  copyText: Type.Object({ text: Type.String({ maxLength: 1_000_000 }) }, closed),
};

export interface WorkspaceState {
  workspace: WorkspaceInfo;
  extensions: Installed[];
  publishers: TrustedPublisher[];
  /** Set when the workspace's state cannot be read. The lists are then empty. */
  error?: Failure;
}

export interface AppState extends WorkspaceState {
  personal: WorkspaceInfo;
  /** Projects, most recent first. */
  recent: WorkspaceInfo[];
  hasGitHubToken: boolean;
}

export interface Preview {
  /** Single use, and void after `expiresAt` or when the workspace changes. */
  token: string;
  expiresAt: number;
  review: Review;
  /** An installed extension already has this id. */
  nameTaken: boolean;
  /** Whether the format lets it be imported under another id. */
  canRename: boolean;
}

/** A folder or zip with no package at its top, but some further down, opens as a scan. */
export type Opened = { type: "preview"; preview: Preview } | { type: "scan"; scan: Scan };

export interface UpdatePreview extends Pick<Preview, "token" | "expiresAt" | "review"> {
  /** The source holds exactly the installed bytes, so approving would only change the origin. */
  unchanged: boolean;
}

export interface Activity {
  /** Newest first. */
  events: JournalEvent[];
  trash: TrashEntry[];
}

/** Null stands for a native dialog that was cancelled, or for nothing to report. */
export interface CallResults {
  getState: AppState;
  chooseWorkspace: null;
  switchWorkspace: null;
  forgetWorkspace: null;
  chooseImport: Opened | null;
  previewBundled: Preview;
  previewCandidate: Preview;
  previewAgain: Preview;
  importPreview: Installed;
  discardPreview: null;
  getCatalogue: Catalogue;
  searchGitHub: RepositorySearch;
  scanGitHub: Scan;
  cancelFetching: null;
  setGitHubToken: null;
  checkUpdates: UpdateCheck[];
  previewUpdate: UpdatePreview | null;
  applyUpdate: "updated" | "cancelled";
  review: Review;
  readFile: FileContent;
  diffFile: FileDiff;
  enable: "enabled" | "cancelled";
  disable: null;
  revokeBoundary: null;
  restore: TrashEntry | null;
  remove: TrashEntry | null;
  recover: Installed;
  revokePublisher: null;
  showFolder: null;
  getActivity: Activity;
  copyText: null;
}

export type CallName = keyof typeof calls;
export type CallInput<Name extends CallName> = Static<(typeof calls)[Name]>;
export type Outcome<Value> = { ok: true; value: Value } | { ok: false; error: Failure };

export type MenuCommand =
  | "import-file"
  | "import-folder"
  | "show-skills"
  | "show-plugins"
  | "show-activity"
  | "check-updates"
  | "find"
  | "toggle-composer";

/** Main sends `state` after every change, before the call that caused it returns. */
export type AppEvent =
  | { type: "state"; state: AppState }
  | { type: "menu"; command: MenuCommand }
  | { type: "progress"; progress: Progress };

/** What the preload script gives the page, as `window.plugseal`. */
export interface Bridge<DroppedFile> {
  platform: string;
  call<Name extends CallName>(
    name: Name,
    input: CallInput<Name>,
  ): Promise<Outcome<CallResults[Name]>>;
  /** Takes the dropped object, not a path, so that only a real drop can name a file. */
  previewDropped(file: DroppedFile): Promise<Outcome<Opened>>;
  subscribe(listener: (event: AppEvent) => void): () => void;
}
