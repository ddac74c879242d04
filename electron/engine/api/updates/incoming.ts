import { giveSource } from "../../../../shared/common-hints.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { foldName } from "../../base/snapshot/portable-name.ts";
import type { Workspace } from "../../base/workspace.ts";
import { openPackage, type Package } from "../../formats/package.ts";
import { formatById } from "../../formats/table.ts";
import { snapshotTree } from "../../sources/snapshot-tree.ts";
import { claimedOriginOf, missing } from "../../state/workspace/installed.ts";
import { openSealed } from "../../state/workspace/sealed.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import type { Origins } from "./origins.ts";

/** What the extension's origin holds now. It keeps its source's id, and so its identity. */
export async function latestVersion(
  workspace: Workspace,
  slot: Slot,
  origins: Origins,
): Promise<Package> {
  if (slot.record?.origin !== undefined) {
    return origins.latest(workspace, slot.record.origin, slot.placement?.sourceId);
  }
  if (slot.inPlace) {
    const message = `${slot.id} is read from ${slot.location}, so it has no updates to fetch.`;
    throw new Refusal("no-origin", message, suggest("Enable it after an edit.", "enable", slot));
  }
  if (!slot.present && slot.declared !== undefined) {
    throw missing(slot);
  }
  const claim = await claimedOriginOf(workspace, slot);
  if (claim === undefined) {
    throw new Refusal(
      "no-origin",
      `${slot.id} was not imported, so Plugseal does not know where its updates come from.`,
      giveSource("Give it a source.", slot),
    );
  }
  return origins.latestClaimed(claim, slot.placement?.sourceId);
}

/** The version that the last update replaced. */
export async function previousVersion(workspace: Workspace, slot: Slot): Promise<Package> {
  const previous = slot.record?.previous;
  const sealed = previous && (await openSealed(workspace, slot, previous.approval));
  if (sealed === undefined) {
    const cause = previous ? "its sealed copy is damaged or gone" : "no update has replaced one";
    throw new Refusal(
      "no-sealed-copy",
      `${slot.id} has no earlier approved version to go back to, because ${cause}.`,
      suggest("See the folders that were replaced.", "trash"),
    );
  }
  return { ...sealed, origin: previous?.origin };
}

/** A skill stays a skill, though its source has a plugin's manifest beside its SKILL.md. */
async function asSkillIfOne(slot: Slot, offered: Package): Promise<Package> {
  const { snapshot, extension } = offered;
  const hasSkill = (): boolean =>
    [...snapshot.files.keys()].some((path) => foldName(path) === "skill.md");
  if (slot.kind !== "skill" || extension.kind === "skill" || !hasSkill()) {
    return offered;
  }
  const asSkill = await openPackage(snapshotTree(slot.id, snapshot), { kind: "skill" });
  return { ...offered, extension: asSkill.extension };
}

/** An update keeps the id of what it replaces, which not every package can take. */
export async function fittedTo(slot: Slot, offered: Package): Promise<Package> {
  const incoming = await asSkillIfOne(slot, offered);
  const { kind, id, format } = incoming.extension;
  if (kind !== slot.kind || (id !== slot.id && !formatById(format).canRename)) {
    throw new Refusal(
      "invalid-package",
      `The source holds the ${kind} ${id}, which cannot replace the ${slot.kind} ${slot.id}.`,
      "Import it as an extension of its own, or choose another source.",
    ).about({ extension: refKey(slot) });
  }
  return { ...incoming, extension: { ...incoming.extension, id: slot.id } };
}
