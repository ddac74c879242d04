import type { Extension } from "../../../../shared/extension.ts";
import { sourceText } from "../../../../shared/origin.ts";
import type { Installed } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Package } from "../../formats/package.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import type { Occupancy } from "../../state/workspace/occupancy.ts";
import { assertAccepted } from "../../trust/accept.ts";
import { admit } from "../../trust/policy/admission.ts";
import type { Context, Joinable, Plan } from "../decide.ts";
import { renamed } from "../place.ts";
import { readSource, type SourceChoice } from "../read-source.ts";
import { takeIn } from "../take-in.ts";
import { transact } from "../transact.ts";

export interface ImportIntent extends SourceChoice {
  /** A `<source>`, or a package that the window has opened. */
  source: string | Package;
  as?: string;
}

export interface ImportAnswer {
  /** The digests that a person was shown, if they were shown any. */
  accepted?: string[];
}

export interface ImportPlan extends Plan<ImportAnswer, Installed>, Joinable<ImportAnswer> {
  extension: Extension;
}

/** An import approves nothing, so its digest is optional unless an organization requires one. */
export async function importWithin(
  transaction: Transaction,
  opened: Package,
  accepted?: string[],
  occupancy?: Occupancy,
): Promise<Installed> {
  if (accepted === undefined) {
    await admit(transaction.workspace, opened, { unpinned: { action: "import" } });
  } else {
    assertAccepted(opened, accepted);
  }
  return (await takeIn(transaction, { opened, occupancy })).extension;
}

/** Copies the package in, disabled. */
export function importPackage(
  workspace: Workspace,
  opened: Package,
  accepted?: string[],
): Promise<Installed> {
  return transact(workspace, (transaction) => importWithin(transaction, opened, accepted));
}

export async function planImport(
  { workspace, access }: Context,
  { source, as, ...choice }: ImportIntent,
): Promise<ImportPlan> {
  const offered = typeof source === "string" ? await readSource(access, source, choice) : source;
  const opened = renamed(offered, as);
  const { extension, origin } = opened;
  const target = origin === undefined ? extension.id : sourceText(origin);
  return {
    extension,
    brings: { opened, unpinned: { action: "install", target } },
    needsRoom: opened,
    carryOut: ({ accepted }) => importPackage(workspace, opened, accepted),
    within: async (transaction, { accepted }, occupancy) => [
      { extension: await importWithin(transaction, opened, accepted, occupancy), trash: null },
    ],
  };
}
