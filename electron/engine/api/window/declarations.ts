import type { ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { Origin } from "../../../../shared/review.ts";
import { type Installed, refKey } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { openFromSource, type Package } from "../../formats/package.ts";
import { openSpec } from "../../sources/open.ts";
import type { Access } from "../../sources/source.ts";
import { declare } from "../../state/codework-settings/edit.ts";
import { withDeclaredOptions } from "../../state/codework-settings/options.ts";
import { ownModules } from "../../state/codework-settings/slots.ts";
import { readSpec, type Spec } from "../../state/codework-settings/spec.ts";
import { readLedger } from "../../state/ledger.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { SlotIndex } from "../../trust/find.ts";
import { inspectSlot } from "../../trust/list.ts";
import { planAddition } from "../add.ts";
import { importPackage, renamed } from "../import.ts";
import { assertIsModule } from "../install-declared.ts";
import { transact } from "../transact.ts";

function slotOf(workspace: Workspace, ref: ExtensionRef): Slot {
  return new SlotIndex(workspace, readLedger(workspace)).require(refKey(ref));
}

/** What the settings name for a missing plugin, read with the options that it will run with. */
export async function fetchDeclared(
  workspace: Workspace,
  ref: ExtensionRef,
  access: Access,
): Promise<Package> {
  const { declared, inPlace } = slotOf(workspace, ref);
  if (declared === undefined || inPlace) {
    const message = `No settings declare ${ref.id} as a package or a repository.`;
    throw new Refusal("not-found", message, "Import it from where it is.");
  }
  const opened = await openFromSource(await openSpec(declared.spec.text, access), "");
  assertIsModule(opened, declared);
  return withDeclaredOptions(renamed(opened, declared.id), declared);
}

function inRepository(address: string, { ref, path }: { ref?: string; path: string }): string {
  const fragment = [ref, path && `path:${path}`].filter(Boolean).join("::");
  return fragment === "" ? address : `${address}#${fragment}`;
}

function entryNaming(origin: Origin): string | undefined {
  switch (origin.type) {
    case "path":
      return origin.path;
    case "npm":
      return origin.path === "" ? `${origin.name}@${origin.wanted}` : undefined;
    case "github":
      return inRepository(`github:${origin.repository}`, origin);
    case "git":
      return inRepository(origin.url.replace(/^(?=(?:https?|ssh):)/, "git+"), origin);
    default:
      return undefined;
  }
}

/** Undefined where no entry can name it, as for an archive, or where one already does. */
export function newEntryFor(workspace: Workspace, { origin }: Package): Spec | undefined {
  const text = origin && entryNaming(origin);
  const spec = text === undefined ? undefined : readSpec(text, workspace.root);
  const isDeclared = ownModules(workspace).some(({ id }) => id === spec?.id);
  return isDeclared || spec?.type === "unsupported" ? undefined : spec;
}

/** `add`, short of the approval. A local module stays where it is. */
export async function declarePackage(workspace: Workspace, opened: Package): Promise<Installed> {
  const spec = opened.extension.program?.type === "module" && newEntryFor(workspace, opened);
  if (!spec) {
    const message = `The settings cannot take an entry for ${opened.extension.id}.`;
    throw new Refusal("usage", message, "Import it without declaring it.");
  }
  const { module } = await planAddition(workspace, spec, opened, false);
  if (spec.type !== "local") {
    await importPackage(workspace, renamed(opened, module.id), [opened.snapshot.digest]);
  }
  await transact(workspace, (transaction) => declare(transaction, module.spec));
  return inspectSlot(workspace, slotOf(workspace, { kind: "plugin", id: module.id }));
}
