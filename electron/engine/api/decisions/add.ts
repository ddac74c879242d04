import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { Installed } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { isScript } from "../../formats/node-package.ts";
import type { Package } from "../../formats/package.ts";
import { IMPORTABLE } from "../../sources/shelves.ts";
import { type DeclaredModule, declaredPlugins } from "../../state/codework-settings/declared.ts";
import { asEntry, assertNoLink, declare, ownSettings } from "../../state/codework-settings/edit.ts";
import { withDeclaredOptions } from "../../state/codework-settings/options.ts";
import {
  assertSwitchedOn,
  declaredSlot,
  newEntryFor,
} from "../../state/codework-settings/slots.ts";
import { readSpec, type Spec } from "../../state/codework-settings/spec.ts";
import { readLedger } from "../../state/ledger.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { SlotIndex, slotNamed } from "../../trust/find.ts";
import { inspectSlot } from "../../trust/list.ts";
import { reviewInstalled } from "../../trust/review.ts";
import type { Context, Plan } from "../decide.ts";
import { renamed } from "../place.ts";
import type { Updated } from "../take-in.ts";
import { transact } from "../transact.ts";
import { enableWithin } from "./enable.ts";
import { importPackage } from "./import.ts";
import {
  type InstallIntent,
  type InstallPlan,
  openToInstall,
  type PackageAnswer,
  planInstall,
} from "./install.ts";

/** The module as it will be declared: a repeat keeps what earlier entries said of it. */
function moduleFor(workspace: Workspace, spec: Spec): DeclaredModule {
  const { modules } = declaredPlugins(workspace);
  const earlier = modules.find((each) => each.spec.identity === spec.identity);
  const file = ownSettings(workspace);
  const terms = earlier ?? { switches: [], options: {}, optionsById: {} };
  return { ...terms, id: spec.id, spec: asEntry(spec, file), file };
}

/** Another version of one package, or another ref of one repository. */
function isSameSource({ declared }: Slot, { identity }: Spec): boolean {
  return declared?.spec.identity.split("#")[0] === identity.split("#")[0];
}

function assertIdIsFree(holder: Slot, { id, spec }: DeclaredModule, force: boolean): void {
  const isReplaceable = force && spec.type !== "local" && !holder.inPlace;
  const isGone = !holder.present && holder.declared === undefined;
  if (!isSameSource(holder, spec) && !isReplaceable && !isGone) {
    throw new Refusal(
      "name-taken",
      `This workspace already has a plugin named ${id}, from ${holder.declared?.spec.text ?? holder.location}.`,
      suggest("Remove that one first.", "remove", holder),
    );
  }
}

/** Undefined for a source that no entry can name, such as an archive or a bundled extension. */
function specOf(text: string): Spec | undefined {
  const isPath = existsSync(text);
  if (!isPath && IMPORTABLE.has(text)) {
    return undefined;
  }
  const spec = readSpec(isPath ? resolve(text) : text.replace(/^npm:/, ""), process.cwd());
  const isOtherFile = isPath && !isScript(text) && !statSync(text).isDirectory();
  return spec.type === "unsupported" || isOtherFile ? undefined : spec;
}

export interface Added extends Updated {
  declared?: { spec: string; file: string };
}

export interface AdditionPlan extends Omit<InstallPlan, "carryOut">, Plan<PackageAnswer, Added> {
  /** Whether an entry is written into the settings. */
  declares: boolean;
}

/** The module that an entry would declare, provided that the settings have room for it. */
function declarable(workspace: Workspace, spec: Spec, force: boolean): DeclaredModule {
  const module = moduleFor(workspace, spec);
  assertNoLink(module.file);
  assertSwitchedOn(module);
  const index = new SlotIndex(workspace, readLedger(workspace));
  for (const holder of index.matches(`plugin:${module.id}`)) {
    assertIdIsFree(holder, module, force);
  }
  return module;
}

/** A local module is not copied: it is declared, and approved where it is. */
function planInPlace(
  { workspace }: Context,
  module: DeclaredModule,
): Pick<InstallPlan, "show" | "carryOut"> {
  const ledger = readLedger(workspace);
  return {
    show: () => reviewInstalled(workspace, ledger, declaredSlot(workspace, ledger, module)),
    carryOut: ({ consent }) =>
      transact(workspace, async (transaction) => {
        await declare(transaction, module.spec);
        const slot = new SlotIndex(workspace, transaction.ledger).require(`plugin:${module.id}`);
        const extension = consent
          ? await enableWithin(transaction, slot, consent)
          : await inspectSlot(workspace, slot);
        return { extension, trash: null };
      }),
  };
}

/** Installs, and declares what CodeWork's settings can name. Any other format is only installed. */
export async function planAddition(context: Context, intent: InstallIntent): Promise<AdditionPlan> {
  const { workspace } = context;
  const { source: text, force = false } = intent;
  const spec = specOf(text);
  const bare = IMPORTABLE.has(text) && !existsSync(text) ? `bundled:${text}` : text;
  const source = spec?.type === "npm" ? `npm:${spec.text}` : (spec?.identity ?? bare);
  const opened = await openToInstall(context, { ...intent, source });
  if (spec === undefined || opened.extension.program?.type !== "module") {
    return {
      ...(await planInstall(
        context,
        { ...intent, source: spec?.type === "npm" ? source : bare },
        opened,
      )),
      declares: false,
    };
  }

  const module = declarable(workspace, spec, force);
  const fetched = await withDeclaredOptions(renamed(opened, module.id), module);
  const install = await planInstall(
    { ...context, onlyReads: false },
    { source: text, force: true },
    fetched,
  );
  const plan = spec.type === "local" ? { ...install, ...planInPlace(context, module) } : install;
  return {
    ...plan,
    declares: true,
    // If the approval is refused, the settings stay as they were.
    async carryOut(answer: PackageAnswer): Promise<Added> {
      const added = await plan.carryOut(answer);
      if (spec.type !== "local") {
        await transact(workspace, (transaction) => declare(transaction, module.spec));
      }
      return { ...added, declared: { spec: module.spec.text, file: module.file.path } };
    },
  };
}

/** `add`, short of the approval. A local module stays where it is. */
export function planDeclaration({ workspace }: Context, opened: Package): Plan<true, Installed> {
  return {
    async carryOut(): Promise<Installed> {
      const spec = newEntryFor(workspace, opened);
      if (spec === undefined) {
        const message = `The settings cannot take an entry for ${opened.extension.id}.`;
        throw new Refusal("usage", message, "Import it without declaring it.");
      }
      const module = declarable(workspace, spec, false);
      if (spec.type !== "local") {
        await importPackage(workspace, renamed(opened, module.id), [opened.snapshot.digest]);
      }
      await transact(workspace, (transaction) => declare(transaction, module.spec));
      return inspectSlot(workspace, slotNamed(workspace, `plugin:${module.id}`));
    },
  };
}
