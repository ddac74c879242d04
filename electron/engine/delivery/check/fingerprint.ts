import type { Dirent } from "node:fs";
import { join } from "node:path";
import packageJson from "../../../../package.json" with { type: "json" };
import { isLitter } from "../../base/snapshot/litter.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import type { OwnedCopy } from "../../state/deliveries-schema.ts";
import { ledgerPath, readLedger } from "../../state/ledger.ts";
import type { LedgerRecord } from "../../state/ledger-schema.ts";
import { FolderHash } from "./folder-hash.ts";

function isInstalled(_path: string, { name }: Dirent): boolean {
  return name !== ".git" && name !== "node_modules" && !isLitter(name);
}

/** Any other may be one file, or have parts outside its folder, and only its format can tell. */
function isOneFolder({ location }: LedgerRecord): boolean {
  return location.startsWith(".codeagent/");
}

async function addExtensions(hash: FolderHash, workspace: Workspace): Promise<void> {
  const ledger = readLedger(workspace);
  const enabled = [...ledger.records.values()].filter((record) => record.enabled);
  for (const { kind, location, approval } of enabled.filter(isOneFolder)) {
    hash.addFolder(`${workspace.root}/${location}`, isInstalled);
    // A plugin's delivered text may point into its sealed copy.
    if (kind === "plugin" && approval !== undefined) {
      const { sealedPath } = await import("../../state/store.ts");
      hash.addFolder(sealedPath(workspace.home, approval), () => true);
    }
  }
  if (!enabled.every(isOneFolder)) {
    const rows = await (await import("../../trust/list.ts")).listExtensions(workspace, ledger);
    hash.note(rows.map(({ id, status }) => [id, status]));
  }
}

/** Hashes the files that were delivered, and returns whether the folder holds no others. */
function addListed(hash: FolderHash, root: string, files: string[]): boolean {
  const known = new Set<string>();
  for (const file of files) {
    for (let end = file.length; end > 0; end = file.lastIndexOf("/", end - 1)) {
      known.add(file.slice(0, end));
    }
  }
  let isPlain = true;
  hash.addFolder(root, (path) => {
    isPlain &&= known.has(path);
    return known.has(path);
  });
  return isPlain;
}

/** For a single file, and for a folder whose new files have to be sorted out as a sync would. */
async function addInspected(hash: FolderHash, copy: OwnedCopy): Promise<void> {
  const found = (await import("../found.ts")).findAt(copy.path, copy);
  const { bytecode = [], loaded = [], data = [], searched } = found?.added ?? {};
  const { deleteBytecode } = await import("../added/inspect.ts");
  deleteBytecode(bytecode.map((path) => join(copy.path, path)));
  // Only a sync asks git whether new data is tracked, and notes that a large folder was searched.
  if (found?.digest !== copy.digest || loaded.length + data.length > 0) {
    hash.note(copy.path, found?.digest, loaded, data, searched);
  }
}

/**
 * A hash of all that decides which text the agents should have, and of the text that they do have.
 * It reads every installed and delivered byte, with no lock, no git and no parsing of a package.
 */
export async function fingerprintOf(workspace: Workspace): Promise<string> {
  const hash = new FolderHash();
  const { links, copies, entries } = readDeliveries(workspace);
  hash.note(
    packageJson.version,
    links,
    entries.map(({ file, name }) => file + name),
  );
  hash.addFile(ledgerPath(workspace));
  for (const copy of copies) {
    const { kind, path, digest } = copy;
    const files =
      kind === "plugin" ? (await import("../whole/copy.ts")).copyListing(path)?.files : copy.files;
    hash.note(path, digest);
    if (files === undefined || !addListed(hash, path, files)) {
      await addInspected(hash, copy);
    }
  }
  for (const { file } of entries.filter(({ kind }) => kind === "instructions")) {
    hash.addFile(file);
  }
  await addExtensions(hash, workspace);
  return hash.digest();
}
