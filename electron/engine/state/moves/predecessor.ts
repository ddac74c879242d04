import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { MoveQuestion } from "../../../../shared/move.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { LedgerRecord } from "../ledger-schema.ts";
import { isCopyOf } from "./copied.ts";
import { ifReadable, type Other, otherProjects } from "./others.ts";
import { storedLedger } from "./rebase.ts";

export function approvedIn({ stateFolder }: Pick<Other, "stateFolder">): LedgerRecord[] {
  const records = ifReadable(() => storedLedger(stateFolder))?.extensions ?? [];
  return records.filter(({ approval }) => approval !== undefined);
}

function looksLike(root: string, other: Other): boolean {
  const approved = approvedIn(other);
  const here = approved.filter(({ location }) => existsSync(resolve(root, location)));
  return here.length > 0 && (other.root === root || here.length > approved.length / 2);
}

/**
 * The project that a new folder may be a copy or the continuation of. The signs for that travel
 * with files, so they are grounds for a question and never for an approval.
 */
export function predecessorOf(workspace: Workspace): Other | undefined {
  const { root } = workspace;
  const others = otherProjects(workspace);
  const alike = others.filter((other) => other.isGone && looksLike(root, other));
  return (
    others.find((other) => isCopyOf(root, other)) ??
    alike.find((other) => other.root === root) ??
    alike[0]
  );
}

/** Undefined unless that project is gone. While it stands, this folder can only be a copy. */
export function questionAbout({ root }: Workspace, earlier?: Other): MoveQuestion | undefined {
  return earlier?.isGone
    ? { from: earlier.root, root, approved: approvedIn(earlier).map(({ id }) => id) }
    : undefined;
}
