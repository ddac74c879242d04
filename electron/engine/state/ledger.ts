import { join } from "node:path";
import type { ExtensionRef } from "../../../shared/extension.ts";
import type { TrustedPublisher } from "../../../shared/workspace.ts";
import { readState } from "../base/files/read-state.ts";
import { foldName } from "../base/snapshot/portable-name.ts";
import type { Workspace } from "../base/workspace.ts";
import type { LedgerFile, LedgerRecord } from "./ledger-schema.ts";
import validate from "./ledger-schema.ts?guard";

/** Version 2 only adds to version 1, so that is read as it is, and saved as 2 at the next change. */
const VERSION = 2;

/** All that one workspace has approved and trusts. It lives in Plugseal's home. */
export interface Ledger {
  /** By `ledgerKey`. */
  records: Map<string, LedgerRecord>;
  /** By fingerprint. */
  publishers: Map<string, TrustedPublisher>;
  /** By fingerprint. */
  reviewers: Map<string, { fingerprint: string; trustedAt: string }>;
}

export function ledgerKey({ kind, id }: ExtensionRef): string {
  return `${kind}:${foldName(id)}`;
}

export function ledgerPath(workspace: Workspace): string {
  return join(workspace.stateFolder, "ledger.json");
}

export function readLedger(workspace: Workspace): Ledger {
  return readLedgerAt(ledgerPath(workspace));
}

export function readLedgerAt(path: string): Ledger {
  const file = readState<LedgerFile>(path, { version: VERSION, validate });
  return {
    records: new Map(file?.extensions.map((record) => [ledgerKey(record), record])),
    publishers: new Map(file?.publishers.map((publisher) => [publisher.fingerprint, publisher])),
    reviewers: new Map(file?.reviewers?.map((reviewer) => [reviewer.fingerprint, reviewer])),
  };
}

export function ledgerFile(workspace: Workspace, ledger: Ledger): LedgerFile {
  return {
    version: VERSION,
    workspace: workspace.root,
    extensions: [...ledger.records.values()],
    publishers: [...ledger.publishers.values()],
    reviewers: [...ledger.reviewers.values()],
  };
}
