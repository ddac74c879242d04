import type { AgentId, DeliveryOverview, Mapping } from "./delivery.ts";
import type { Scan } from "./discovery.ts";
import type { Failure } from "./failure.ts";
import type { Adoption, Inventory, LeftAlone, Undoable } from "./inventory.ts";
import type { ToolHookStatus, ToolStatus } from "./local-tool.ts";
import type { ServerAddition } from "./new-server.ts";
import type { ProgramResult } from "./program.ts";
import type { Requirements } from "./requirements.ts";
import type { LeftOut, Review } from "./review.ts";
import type { ToolDefinition, ToolList } from "./runtime.ts";
import type { LockDifference } from "./team.ts";
import type {
  Installed,
  JournalEvent,
  TrashEntry,
  TrustedPublisher,
  WorkspaceInfo,
} from "./workspace.ts";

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
  /** An installed extension already has this id, or an earlier preview of its set. */
  nameTaken: boolean;
  /** Whether the format lets it be imported under another id. */
  canRename: boolean;
  /** The entry that would declare it in the settings, where there can be one and is none. */
  entry?: string;
}

/** A folder or zip with no package at its top, but some further down, opens as a scan. */
export type Opened = { type: "preview"; preview: Preview } | { type: "scan"; scan: Scan };

/** What one yes has put in service. */
export interface Activated {
  extensions: Installed[];
  /** The agents that it linked. */
  linked: AgentId[];
  /** How things stand afterwards. `agents` is empty when none is linked, and nothing was delivered. */
  delivery: DeliveryOverview;
}

export interface ServerPreview extends Pick<Preview, "token" | "expiresAt" | "review"> {
  addition: ServerAddition;
}

export interface UpdatePreview extends Pick<Preview, "token" | "expiresAt" | "review"> {
  /** The source holds exactly the installed bytes, so approving would only change the origin. */
  unchanged: boolean;
}

export interface RequirementsPreview extends Pick<Preview, "token" | "expiresAt"> {
  requirements: Requirements;
}

/** What a boundary would come to on this computer. */
export interface BoundarySupport {
  id: string;
  mappings: Mapping[];
  /** Why it could not run here. */
  obstacle?: string;
}

export interface WorkspaceInventory extends Inventory {
  adopted: Undoable[];
  personal: boolean;
}

export interface AdoptionOffer extends Pick<Preview, "review" | "expiresAt"> {
  adoption: Adoption;
  personal: boolean;
}

export interface AdoptionPreview {
  token: string;
  offers: AdoptionOffer[];
  left: LeftAlone[];
}

export interface Packed {
  archive: string;
  digest: string;
  /** What would ship. */
  files: string[];
  leftOut: LeftOut[];
}

export interface SignedPackage {
  id: string;
  fingerprint: string;
  /** How many files the signature covers besides the manifest. */
  files: number;
}

export interface LockfileState {
  entries: number;
  differences: LockDifference[];
}

export interface ServerTest {
  /** Absent unless it is running. */
  tools?: ToolList;
  /** Why it stopped, when nobody stopped it. */
  ended?: Failure;
  /** Redacted. It outlasts the server, so that a failed start can be read. */
  log: string[];
}

export interface ToolReply {
  text: string;
  isError: boolean;
}

export type RunEnding =
  /** `faulted`: a tool said that its answer is an error. */
  | { type: "answered" | "faulted"; result: ProgramResult }
  | { type: "failed"; error: Failure }
  | { type: "declined" | "stopped" };

export interface AuditedTools {
  tools: (ToolStatus & Pick<ToolDefinition, "inputSchema">)[];
  hooks: ToolHookStatus[];
}

export interface ProgramRun {
  ending: RunEnding;
  /** Its last lines. They are kept when it fails, which is when they are needed. */
  log: string[];
}

export interface Activity {
  /** Newest first. */
  events: JournalEvent[];
  /** The journal goes further back than `events`. */
  hasOlder: boolean;
  trash: TrashEntry[];
}
