import { Refusal } from "../../../../shared/failure.ts";
import { closeContainers, type Opened, putJson, readJson, removeJson } from "./json-entry.ts";
import { blockBody, putBlock, readBlock, removeBlock, SHEBANG } from "./text-block.ts";
import { putToml, readToml, removeToml } from "./toml-edit.ts";
import { sameValue } from "./values.ts";

/** One thing of ours in another program's file. An item's `path` is that of its array. */
export type ConfigEntry = { file: string } & (
  | { type: "json-key"; path: string[]; value: unknown }
  | { type: "json-item"; path: string[]; value: unknown }
  | { type: "toml-table"; path: string[]; value: object }
  | { type: "toml-key"; path: [topLevelKey: string]; value: string }
  | {
      type: "text-block";
      name: string;
      text: string;
      comment: "html" | "hash" | "slashes";
      script?: true;
    }
);

/** What was written, and what had to be created around it or around our other entries. */
export interface Receipt {
  entry: ConfigEntry;
  createdFile: boolean;
  opened: Opened[];
}

export type EntryState = "absent" | "ours" | "edited" | "foreign";

const BOM = "\ufeff";

function splitBom(text = ""): [bom: string, body: string] {
  return text.startsWith(BOM) ? [BOM, text.slice(1)] : ["", text];
}

/** As it will read back from the file and from a stored receipt: with no undefined fields. */
function asStored(entry: ConfigEntry): ConfigEntry {
  return JSON.parse(JSON.stringify(entry));
}

function contentOf(entry: ConfigEntry): unknown {
  return entry.type === "text-block" ? blockBody(entry) : entry.value;
}

function read(body: string, entry: ConfigEntry): unknown {
  if (entry.type === "text-block") {
    return readBlock(body, entry);
  }
  if (entry.type === "toml-table" || entry.type === "toml-key") {
    return readToml(body, entry);
  }
  return readJson(body, entry);
}

function isWritten(body: string, entry: ConfigEntry): boolean {
  return sameValue(read(body, entry), contentOf(entry));
}

function write(
  body: string,
  entry: ConfigEntry,
  earlier: ConfigEntry,
): { text: string; opened: Opened[] } {
  if (entry.type === "text-block") {
    return { text: putBlock(body, entry), opened: [] };
  }
  if (entry.type === "toml-table" || entry.type === "toml-key") {
    return { text: putToml(body, entry, entry.value), opened: [] };
  }
  return putJson(body, entry, earlier.type === "json-item" ? earlier : entry);
}

function remove(body: string, entry: ConfigEntry, opened: Opened[]): string {
  if (entry.type === "text-block") {
    return removeBlock(body, entry);
  }
  if (entry.type === "toml-table" || entry.type === "toml-key") {
    return removeToml(body, entry);
  }
  return closeContainers(removeJson(body, entry), entry, opened);
}

/** The last word on each container. */
function merge(opened: Opened[]): Opened[] {
  return [...new Map(opened.map((each) => [JSON.stringify(each.path), each])).values()];
}

/**
 * `ours` is what the receipt records, even if `entry` is newer, and however it is formatted.
 * An array's item has no name, so one that was changed is `absent`, never `edited`.
 */
export function inspectEntry(
  text: string | undefined,
  entry: ConfigEntry,
  receipt?: Receipt,
): EntryState {
  const [, body] = splitBom(text);
  const wanted = asStored(entry);
  if (receipt !== undefined && (isWritten(body, receipt.entry) || isWritten(body, wanted))) {
    return "ours";
  }
  if (read(body, wanted) === undefined) {
    return "absent";
  }
  return receipt === undefined ? "foreign" : "edited";
}

/**
 * Adds the entry, or replaces the one that `receipt` stands for, edited or not. The text comes
 * back unchanged if it is up to date.
 *
 * Always pass `othersInFile`, the receipts of our other entries in this file. The new receipt
 * inherits what they created, so that whichever entry is dropped last clears it away.
 */
export function putEntry(
  text: string | undefined,
  entry: ConfigEntry,
  receipt?: Receipt,
  othersInFile: Receipt[] = [],
): { text: string; receipt: Receipt } {
  const [bom, body] = splitBom(text);
  const wanted = asStored(entry);
  if (inspectEntry(text, wanted, receipt) === "foreign") {
    const name = wanted.type === "text-block" ? wanted.name : wanted.path.join(".");
    const message = `${wanted.file} already has ${name}, which Plugseal did not write.`;
    throw new Refusal("name-taken", message, "Rename or remove that entry, and try again.");
  }
  const written = isWritten(body, wanted)
    ? { text: body, opened: [] }
    : write(body, wanted, receipt?.entry ?? wanted);
  const earlier = receipt === undefined ? othersInFile : [...othersInFile, receipt];
  return {
    text: bom + written.text,
    receipt: {
      entry: wanted,
      createdFile: text === undefined || earlier.some((each) => each.createdFile),
      opened: merge([...earlier.flatMap((each) => each.opened), ...written.opened]),
    },
  };
}

/** Removes the entry, edited or not, and what we created that is now empty: even the file. */
export function dropEntry(
  text: string | undefined,
  receipt: Receipt,
  othersInFile: Receipt[] = [],
): string | undefined {
  if (text === undefined) {
    return undefined;
  }
  const [bom, body] = splitBom(text);
  const receipts = [...othersInFile, receipt];
  const rest = remove(body, receipt.entry, merge(receipts.flatMap((each) => each.opened)));
  const isEmpty = rest === "" || ("script" in receipt.entry && rest === SHEBANG);
  return isEmpty && receipts.some((each) => each.createdFile) ? undefined : bom + rest;
}

/** Removes a key or table that is not ours, with all below it. `file` is for error messages. */
export function takeEntry(
  text: string,
  place: { type: "json-key" | "toml-table"; path: string[]; file?: string },
): string {
  const { type, path, file = "The agent's configuration" } = place;
  const [bom, body] = splitBom(text);
  const rest =
    type === "json-key" ? removeJson(body, { file, type, path }) : removeToml(body, { file, path });
  return bom + rest;
}
