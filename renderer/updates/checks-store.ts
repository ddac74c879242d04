import { create } from "zustand";
import type { UpdateCheck } from "../../shared/discovery.ts";
import type { ExtensionRef } from "../../shared/extension.ts";
import type { Failure } from "../../shared/failure.ts";
import { type Installed, refKey } from "../../shared/workspace.ts";
import { installedRows } from "../state/app-store.ts";
import { call } from "../state/bridge.ts";
import { fetching } from "../state/fetch-store.ts";
import { waitIn } from "../state/wait-in.ts";

interface CheckedRow {
  check: UpdateCheck;
  /** The installed bytes that were checked. The result says nothing about any others. */
  digest?: string | null;
}

export type Checks =
  | { step: "unchecked" }
  | { step: "checking" }
  | { step: "checked"; rows: Map<string, CheckedRow> }
  | { step: "failed"; error: Failure };

export const useChecks = create<Checks>(() => ({ step: "unchecked" }));

export function checkOf(checks: Checks, row: Installed): UpdateCheck | undefined {
  const checked = checks.step === "checked" ? checks.rows.get(refKey(row)) : undefined;
  return checked?.digest === row.digest ? checked.check : undefined;
}

export function forgetChecks(): void {
  useChecks.setState({ step: "unchecked" }, true);
}

export function forgetCheck(ref: ExtensionRef): void {
  const checks = useChecks.getState();
  if (checks.step === "checked") {
    const rows = new Map(checks.rows);
    rows.delete(refKey(ref));
    useChecks.setState({ step: "checked", rows }, true);
  }
}

export async function checkUpdates(): Promise<void> {
  if (useChecks.getState().step === "checking") {
    return;
  }
  const digests = new Map(installedRows().map((row) => [refKey(row), row.digest]));
  const reply = fetching("Checking for updates…", call("checkUpdates", {}));
  const outcome = await waitIn(useChecks, { step: "checking" }, reply);
  if (outcome === undefined) {
    return;
  }
  if (!outcome.ok) {
    useChecks.setState({ step: "failed", error: outcome.error }, true);
  } else if (outcome.value === null) {
    forgetChecks();
  } else {
    const rows = new Map<string, CheckedRow>();
    for (const check of outcome.value) {
      rows.set(refKey(check), { check, digest: digests.get(refKey(check)) });
    }
    useChecks.setState({ step: "checked", rows }, true);
  }
}
