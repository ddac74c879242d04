import { readFileSync, realpathSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { getNodeValue, type Node } from "jsonc-parser";
import { Refusal } from "../../../../shared/failure.ts";
import { putJson } from "../../base/config/json-entry.ts";
import { removeMember } from "../../base/config/json-members.ts";
import { descend } from "../../base/config/json-tree.ts";
import { exists } from "../../base/files/exists.ts";
import { isInside } from "../../base/files/inside.ts";
import type { Workspace } from "../../base/workspace.ts";
import { rewriteFile } from "../change/rewrite-file.ts";
import type { Transaction } from "../change/transaction.ts";
import { isMeant } from "./declared.ts";
import {
  type Entry,
  parseEntries,
  readSettingsText,
  SETTINGS_FOLDER,
  SETTINGS_NAMES,
  type SettingsFile,
  scopeOf,
  settingsFiles,
} from "./settings-file.ts";
import { readSpec, type Spec } from "./spec.ts";

const PLUGINS = ["plugins"];
const BOM = "\ufeff";

/** The settings that this workspace reads, or where they would be. */
export function ownSettings(workspace: Workspace): SettingsFile {
  const scope = scopeOf(workspace);
  const path = join(workspace.root, SETTINGS_FOLDER, SETTINGS_NAMES[0]);
  return settingsFiles(workspace).find((file) => file.scope === scope) ?? { path, scope };
}

/** A path within the project is written from the settings' folder, so that it holds in a clone. */
export function asEntry(spec: Spec, { path }: SettingsFile): Spec {
  const base = dirname(path);
  if (spec.type !== "local" || spec.text.startsWith("~/")) {
    return spec;
  }
  if (!isInside(dirname(base), spec.identity)) {
    return { ...spec, text: spec.identity };
  }
  const route = relative(base, spec.identity).replaceAll(sep, "/");
  return { ...spec, text: /^\.\.(?:\/|$)/.test(route) ? route : `./${route}` };
}

/** A link that arrives with a clone could point the write anywhere. The user's own is followed. */
export function assertNoLink({ path, scope }: SettingsFile): void {
  const linked = [dirname(path), path].find(
    (each) => exists(each) && realpathSync.native(each) !== each,
  );
  if (scope === "project" && linked !== undefined) {
    const hint = "Replace it with the real thing, or edit the settings by hand.";
    throw new Refusal("unsafe-path", `${linked} is a symbolic link.`, hint);
  }
}

async function editSettings(
  { workspace, log }: Transaction,
  edit: (file: string, text: string, entries: Entry[]) => string,
): Promise<void> {
  const settings = ownSettings(workspace);
  const { path } = settings;
  const text = exists(path) ? readSettingsText(path) : "";
  const edited = edit(path, text, parseEntries(path, text) ?? []);
  if (edited === text) {
    return;
  }
  assertNoLink(settings);
  const hasBom = exists(path) && readFileSync(path, "utf8").startsWith(BOM);
  await rewriteFile(log, path, hasBom ? `${BOM}${edited}` : edited);
}

/** Adds the entry, or rewrites the one for the same module where it stands. Comments stay. */
export function declare(transaction: Transaction, spec: Spec): Promise<void> {
  return editSettings(transaction, (file, text, entries) => {
    const earlier = entries.findLast(
      (entry) => typeof entry === "string" && readSpec(entry, dirname(file)).id === spec.id,
    );
    const item = { file, type: "json-item", path: PLUGINS } as const;
    const wanted = { ...item, value: spec.text };
    return putJson(text, wanted, { ...item, value: earlier ?? spec.text }).text;
  });
}

/** Removes the entries that load the module or name its package, and returns them. Comments stay. */
export async function undeclare(transaction: Transaction, spec: Spec): Promise<unknown[]> {
  const removed: unknown[] = [];
  await editSettings(transaction, (file, text, entries) => {
    let edited = text;
    for (const [index, entry] of [...entries.entries()].reverse()) {
      const named = typeof entry === "string" ? entry : entry.package;
      if (named !== undefined && isMeant(spec, readSpec(named, dirname(file)))) {
        const list = descend(file, edited, PLUGINS, "array")[1] as Node;
        removed.unshift(getNodeValue(list)[index]);
        edited = removeMember(edited, list, index);
      }
    }
    return edited;
  });
  return removed;
}

/** Adds what `undeclare` returned, unless it is there again. */
export function redeclare(transaction: Transaction, removed: unknown[]): Promise<void> {
  return editSettings(transaction, (file, text) =>
    removed.reduce((edited: string, value) => {
      const item = { file, type: "json-item", path: PLUGINS, value } as const;
      return putJson(edited, item, item).text;
    }, text),
  );
}
