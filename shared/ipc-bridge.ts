import type { Progress } from "./discovery.ts";
import type { Failure } from "./failure.ts";
import type { CallInput, CallName, CallResults } from "./ipc.ts";
import type { AppState, Opened, Preview } from "./ipc-results.ts";

export type Outcome<Value> = { ok: true; value: Value } | { ok: false; error: Failure };

/** `name` stands for one that could not be read. */
export type Dropped =
  Opened | { type: "several"; items: { name: string; outcome: Outcome<Preview> }[] };

export type MenuCommand =
  | "import-file"
  | "import-folder"
  | "new-package"
  | "sign-package"
  | "pack-package"
  | "verify"
  | "doctor"
  | "show-skills"
  | "show-plugins"
  | "show-agents"
  | "show-permissions"
  | "show-activity"
  | "show-waiting"
  | "check-updates"
  | "find"
  | "toggle-composer";

/** Main sends `state` after every change, before the call that caused it returns. */
export type AppEvent =
  | { type: "state"; state: AppState }
  | { type: "menu"; command: MenuCommand }
  /** A server under test started, stopped, changed its tools or wrote to its log. */
  | { type: "servers" }
  /** Something went wrong beside a change that did succeed. */
  | { type: "notice"; notice: Failure }
  | { type: "progress"; progress: Progress };

/** What the preload script gives the page, as `window.plugseal`. */
export interface Bridge<DroppedFile> {
  platform: string;
  call<Name extends CallName>(
    name: Name,
    input: CallInput<Name>,
  ): Promise<Outcome<CallResults[Name]>>;
  /** Takes the dropped objects, not paths, so that only a real drop can name a file. */
  previewDropped(...files: DroppedFile[]): Promise<Outcome<Dropped>>;
  subscribe(listener: (event: AppEvent) => void): () => void;
}
