import { type Static, Type } from "@sinclair/typebox";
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
  /** The reference plugin that ships with the app. */
  previewExample: Nothing,
  /** Reads the source of an expired or spent preview again. */
  previewAgain: Type.Object({ token: Text }, closed),
  importPreview: Type.Object({ token: Text, as: Type.Optional(Text) }, closed),
  discardPreview: Nothing,

  review: Ref,
  /** Serves the bytes of the open preview or of the last review, never the disk. */
  readFile: ReviewedPath,
  diffFile: ReviewedPath,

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
  chooseImport: Preview | null;
  previewExample: Preview;
  previewAgain: Preview;
  importPreview: Installed;
  discardPreview: null;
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
  | "find"
  | "toggle-composer";

/** Main sends `state` after every change, before the call that caused it returns. */
export type AppEvent = { type: "state"; state: AppState } | { type: "menu"; command: MenuCommand };

/** What the preload script gives the page, as `window.plugseal`. */
export interface Bridge<DroppedFile> {
  platform: string;
  call<Name extends CallName>(
    name: Name,
    input: CallInput<Name>,
  ): Promise<Outcome<CallResults[Name]>>;
  /** Takes the dropped object, not a path, so that only a real drop can name a file. */
  previewDropped(file: DroppedFile): Promise<Outcome<Preview>>;
  subscribe(listener: (event: AppEvent) => void): () => void;
}
