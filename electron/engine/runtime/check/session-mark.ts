import { mkdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { ifJson } from "../../base/config/if-json.ts";
import { namesIn } from "../../base/files/names-in.ts";
import { replaceFile } from "../../base/files/replace-file.ts";
import { removeFile } from "../../base/files/retry.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { findCaller } from "../../base/process/caller.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import type { Workspace } from "../../base/workspace.ts";
import { REMEMBERED_MS } from "../../state/checks.ts";

/** Where the agent's process is unknown: how long before its first hook it may have read a file. */
const START_UP_MS = 10_000;

export interface Mark {
  /** The repairs up to this time are accounted for. */
  since: number;
  /** Its start check began, and did not end. */
  unfinished?: boolean;
  /** The edited deliveries that it has read, and cannot read again. */
  held?: string[];
  /** It read its skills again, which a command typed for its first prompt does not wait for. */
  reloaded?: boolean;
}

export interface Session {
  mark: Mark;
  save(mark: Mark): void;
}

function prune(folder: string): void {
  for (const path of namesIn(folder).map((name) => join(folder, name))) {
    if ((ifReachable(() => statSync(path).mtimeMs) ?? Infinity) < Date.now() - REMEMBERED_MS) {
      removeFile(path);
    }
  }
}

/**
 * What is known of the agent that is calling. It goes by the process, which keeps what it has read
 * when the conversation is cleared, and reads afresh when it is started to resume one.
 */
export function openSession(workspace: Workspace, sessionId: string): Session {
  const caller = findCaller();
  const folder = join(workspace.home, "sessions-v2");
  const name = `${caller?.pid ?? sha256(sessionId)}.${basename(workspace.stateFolder)}.json`;
  const path = join(folder, name);
  const stored = ifJson(ifReachable(() => readFileSync(path, "utf8")) ?? "") as
    | (Mark & { savedAt: number })
    | undefined;
  // A process id is used again.
  const isOwn = stored !== undefined && stored.savedAt >= (caller?.startedAt ?? 0);
  return {
    mark: isOwn ? stored : { since: caller?.startedAt ?? Date.now() - START_UP_MS },
    save(mark: Mark): void {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      prune(folder);
      replaceFile(path, JSON.stringify({ ...mark, savedAt: Date.now() }), 0o600);
    },
  };
}
