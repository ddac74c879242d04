import type { Progress } from "../../../shared/discovery.ts";
import type { Failure } from "../../../shared/failure.ts";
import type { AppState } from "../../../shared/ipc-results.ts";
import type { Question } from "./question.ts";

/** What a native file dialog asks for. */
export type Picked = "project" | "file" | "folder" | "parent" | "package" | "unsigned" | "archive";

/** What a session needs from the process that owns the window. */
export interface Host {
  /** Raises the native dialog, and answers whether the person said yes. */
  confirm(question: Question): Promise<boolean>;
  pick(what: Picked, start: string): Promise<string | undefined>;
  proxyFor(url: string): Promise<string | undefined>;
  showState(state: AppState): void;
  showProgress(progress: Progress): void;
  showNotice(notice: Failure): void;
  /** Reports a fault that no call is waiting for. */
  warn(failure: Failure): void;
  serversChanged(): void;
  showInFolder(path: string): void;
  copyText(text: string): void;
}
