import { servedIn, type Workspace } from "../base/workspace.ts";
import { ledgerKey, readLedger } from "../state/ledger.ts";
import type { HookTerms, LedgerRecord } from "../state/ledger-schema.ts";
import { switchedOffIn } from "./namesakes.ts";
import { setAside } from "./requirements/selection.ts";

/** What the ledger knows of a hook, which is enough to tell its calls even when its files are gone. */
export interface HookApproval extends HookTerms {
  workspace: Workspace;
  record: LedgerRecord;
  /** `hook:<name>`. */
  boundary: string;
}

/** The approved hooks of the extensions that are switched on. Reads nothing but the ledger. */
export function hookApprovals(workspace: Workspace): HookApproval[] {
  const ledger = readLedger(workspace);
  const aside = setAside(ledger);
  return [...ledger.records.values()]
    .filter((record) => record.enabled && !aside.has(record))
    .flatMap((record) =>
      record.boundaries.flatMap(({ id, hook }) =>
        hook === undefined ? [] : [{ ...hook, workspace, record, boundary: id }],
      ),
    );
}

/** Personal's, and then the project's own. */
export function servedHookApprovals(workspace: Workspace): HookApproval[] {
  const hooks = servedIn(workspace).toReversed().flatMap(hookApprovals);
  const off = hooks.some((hook) => hook.workspace.personal) ? switchedOffIn(workspace) : undefined;
  return hooks.filter(({ record }) => !off?.has(ledgerKey(record)));
}
