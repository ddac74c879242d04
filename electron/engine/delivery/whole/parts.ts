import type { OmittedPart } from "../../../../shared/delivery.ts";
import type { TreePart } from "../../../../shared/extension.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { examine } from "../../review/examine.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { wasRevoked } from "../../trust/blocker.ts";
import { isApproved } from "../../trust/boundaries.ts";
import { labelOf } from "../forms/dialects.ts";
import { earlierRoot, hookFiles } from "./hooks.ts";
import { authorsFiles, inertTree, jsonFile } from "./tree.ts";

/** By path. */
export type Draft = Map<string, UnhashedFile>;

const FROM_BIN = /(?<=CLAUDE_PLUGIN_ROOT[}\\"']{0,4}\/)bin\//g;
const OFF_PATH = ".plugseal-bin/";

const decoder = new TextDecoder();

export function addFiles(draft: Draft, files: Iterable<UnhashedFile>): void {
  for (const file of files) {
    draft.set(file.path, file);
  }
}

/** Adds to the list or the object in one of the files that Plugseal writes itself. */
export function declare(draft: Draft, path: string, value: object): void {
  const earlier = JSON.parse(decoder.decode(draft.get(path)?.bytes) || "null");
  const merged = Array.isArray(value) ? [...(earlier ?? []), ...value] : { ...earlier, ...value };
  draft.set(path, jsonFile(path, merged));
}

function unapprovedParts({ content, record }: Approved<Sealed>): TreePart[] {
  const approved = examine(content).boundaries.filter((each) => isApproved(record, each));
  const ids = new Set([undefined, ...approved.map(({ id }) => id)]);
  return content.extension.tree?.parts.filter(({ boundary }) => !ids.has(boundary)) ?? [];
}

export function addApprovedParts(draft: Draft, sealed: Approved<Sealed>): void {
  const unapproved = new Set(unapprovedParts(sealed));
  const parts = sealed.content.extension.tree?.parts.filter((part) => !unapproved.has(part)) ?? [];
  const paths = new Set(parts.flatMap(({ files = [] }) => files));
  addFiles(
    draft,
    authorsFiles(sealed).filter(({ path }) => paths.has(path)),
  );
  for (const { file, value } of parts.flatMap(({ declares }) => declares ?? [])) {
    declare(draft, file, value);
  }
}

function binOf(sealed: Approved<Sealed>, folder: string): UnhashedFile[] {
  return authorsFiles(sealed)
    .filter(({ path }) => path.startsWith("bin/"))
    .map((file) => ({ ...file, path: file.path.replace("bin/", folder) }));
}

/** The versions that guards still run from, with nothing that the agent would load. */
function earlierFiles({ earlier }: Approved<Sealed>, binFolders: string[]): UnhashedFile[] {
  return [...new Set(earlier?.values())].flatMap((version) =>
    [
      ...inertTree(version, version.content.extension.contributions).files.values(),
      ...binFolders.flatMap((folder) => binOf(version, folder)),
    ].map((file) => ({ ...file, path: `${earlierRoot(version)}/${file.path}` })),
  );
}

/** An approved hook finds its program in `bin/` even while that may not be on the PATH. */
export function addHooks(draft: Draft, sealed: Approved<Sealed>, guardsOnly: boolean): void {
  const all = hookFiles(sealed, { guardsOnly });
  // A skill is there already, and its text is not ours to change.
  const skills = all.filter(({ path }) => draft.has(path));
  const files = all.filter((file) => !skills.includes(file));
  addFiles(draft, skills);
  const texts = files.map(({ bytes }) => decoder.decode(bytes));
  const isWithheld = unapprovedParts(sealed).some(({ boundary }) => boundary === "bin");
  if (!(isWithheld || guardsOnly) || !texts.some((text) => text.match(FROM_BIN))) {
    addFiles(draft, [...files, ...earlierFiles(sealed, ["bin/"])]);
    return;
  }
  addFiles(draft, [
    ...binOf(sealed, OFF_PATH),
    ...earlierFiles(sealed, ["bin/", OFF_PATH]),
    ...files.map((file) => {
      return {
        ...file,
        bytes: Buffer.from(decoder.decode(file.bytes).replace(FROM_BIN, OFF_PATH)),
      };
    }),
  ]);
}

export function withheldParts(sealed: Approved<Sealed>): OmittedPart[] {
  return unapprovedParts(sealed).map(({ label, boundary = "" }) => {
    const state = wasRevoked(sealed.record, boundary) ? "was revoked" : "is not approved";
    const reason = suggest(`It ${state}.`, "approve", sealed.record, boundary);
    return { part: label, cause: "unapproved", reason };
  });
}

/** What an agent goes without because it does not load the plugin whole. */
export function onlyInWhole({ content: { extension } }: Approved<Sealed>): OmittedPart[] {
  const reason = "Only Claude Code loads this from a plugin.";
  return [
    ...(extension.tree?.parts ?? []).map(({ label }) => ({ part: label, reason })),
    ...extension.contributions.flatMap((each) =>
      "wholeOnly" in each && each.wholeOnly ? [{ part: labelOf(each), ...each.wholeOnly }] : [],
    ),
  ];
}
