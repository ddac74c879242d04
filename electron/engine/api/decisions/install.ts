import type { Extension, ExtensionKind } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { refOf, selectVersion } from "../../formats/version.ts";
import { readLedger } from "../../state/ledger.ts";
import { Occupancy } from "../../state/workspace/occupancy.ts";
import type { Consent } from "../../trust/approve.ts";
import { checkedCommandHash } from "../../trust/command-hash.ts";
import { SlotIndex } from "../../trust/find.ts";
import { type OpenReview, reviewPackage } from "../../trust/review.ts";
import type { Context, Joinable, Plan } from "../decide.ts";
import { withPackages } from "../packages/review.ts";
import { renamed } from "../place.ts";
import { readSource, type SourceChoice } from "../read-source.ts";
import { type Arrival, takeIn, type Updated } from "../take-in.ts";
import { transact } from "../transact.ts";
import { reviewUpdate } from "../updates/review-update.ts";

export interface InstallIntent extends SourceChoice {
  source: string;
  /** The package, if `source` has been read already. */
  opened?: Package;
  version?: string;
  as?: string;
  /** Refuses any other kind. */
  only?: ExtensionKind;
  /** An installed copy may go to the trash. */
  force?: boolean;
}

/** A command hash covers no code. Alone, it imports the package and approves nothing. */
export interface PackageAnswer {
  consent?: Consent;
  commandHash?: string;
}

export interface InstallPlan extends Plan<PackageAnswer, Updated> {
  extension: Extension;
  /** What names these bytes again. `version` may have chosen a tag. */
  source: string;
  ref?: string;
  /** A script that pins a digest is spared the search for findings. */
  show(): Promise<OpenReview>;
}

function alreadyInstalled({ extension }: Package): Refusal {
  const noun = extension.kind === "plugin" ? "Plugin" : "Skill";
  return new Refusal(
    "name-taken",
    `${noun} already installed; use --force`,
    `The installed ${extension.id} was left as it is. With --force, it goes to the trash.`,
  ).about({ extension: refKey(extension) });
}

/** The package, reviewed against the installed copy that it would replace, if there is one. */
async function replacementOf(
  workspace: Workspace,
  opened: Package,
  force: boolean,
): Promise<OpenReview | undefined> {
  const ledger = readLedger(workspace);
  const occupancy = new Occupancy(workspace, ledger);
  if (!occupancy.has(opened.extension)) {
    occupancy.assertRoomFor(opened.extension);
    return undefined;
  }
  if (!force) {
    throw alreadyInstalled(opened);
  }
  const slot = new SlotIndex(workspace, ledger).require(refKey(opened.extension));
  return reviewUpdate(workspace, ledger, slot, opened);
}

function lazy<Value>(make: () => Value): () => Value {
  let made: { value: Value } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

/** The text names a tree, whose files are read once as one extension. */
export async function openToInstall({ access }: Context, intent: InstallIntent): Promise<Package> {
  const { source, version, only, as } = intent;
  const readAt = (ref?: string): Promise<Package> => readSource(access, source, { ...intent, ref });
  const offered = intent.opened ?? (await readAt(intent.ref));
  const opened = version === undefined ? offered : await selectVersion(offered, version, readAt);
  const { id, kind } = opened.extension;
  if (only !== undefined && kind !== only) {
    const hint = suggest(`Install it as a ${kind}.`, "install", source);
    throw new Refusal("usage", `${id} is a ${kind}.`, hint);
  }
  return renamed(opened, as);
}

/** The whole pipeline, from a source to the agents. `add` comes with the package already open. */
export async function planInstall(
  context: Context,
  intent: InstallIntent,
  given?: Package,
): Promise<InstallPlan & Joinable<PackageAnswer>> {
  const { workspace, onlyReads } = context;
  // Source, snapshot, format.
  const opened = given ?? (await openToInstall(context, intent));
  const replacement = lazy(() => replacementOf(workspace, opened, intent.force ?? false));

  async function arrivalOf(answer: PackageAnswer, mayReplace: boolean): Promise<Arrival> {
    // A mismatch is told first, so that it never ends in the advice to use --force.
    const commandHash = checkedCommandHash(opened, "install", answer.commandHash);
    const shown = mayReplace ? await replacement() : undefined;
    const replaces = shown && { shown, replaceEdits: true };
    return { opened: shown?.current ?? opened, replaces, consent: answer.consent, commandHash };
  }

  return {
    extension: opened.extension,
    source: intent.source,
    ref: intent.version && opened.origin ? refOf(opened.origin) : intent.ref,
    brings: { opened, unpinned: { action: "install", target: intent.source } },

    // Review: the digest, findings and boundaries, and the diff from what it would replace.
    show: async () =>
      withPackages(
        context,
        (onlyReads ? undefined : await replacement()) ??
          reviewPackage(workspace, readLedger(workspace), opened),
      ),

    async carryOut(answer: PackageAnswer): Promise<Updated> {
      const arrival = await arrivalOf(answer, true);
      // Import and approve, in one commit. Deliver, as soon as that commit stands.
      return transact(workspace, (transaction) => takeIn(transaction, arrival));
    },

    needsRoom: intent.force ? undefined : opened,
    within: async (transaction, answer, occupancy) => [
      await takeIn(transaction, { ...(await arrivalOf(answer, intent.force ?? false)), occupancy }),
    ],
  };
}
