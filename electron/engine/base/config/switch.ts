import { dropEntry, type Receipt } from "./entry.ts";
import { readConfig, swapConfig } from "./file.ts";
import { unsafeEdit } from "./invalid.ts";
import { putJson, readJson } from "./json-entry.ts";
import { changeToml, readToml } from "./toml-edit.ts";

/** A true or false in another program's file. */
export interface ConfigSwitch {
  file: string;
  syntax: "json" | "toml";
  path: string[];
}

/** How a switch stood, and what had to be created to set it. It holds nothing else of the file. */
export interface SwitchReceipt extends Omit<Receipt, "entry"> {
  /** Absent when it was not written out. */
  before?: boolean;
}

/** What the file's text holds at `path`. */
export function valueIn(text: string | undefined, { file, syntax, path }: ConfigSwitch): unknown {
  const body = (text ?? "").replace(/^\ufeff/, "");
  return syntax === "json"
    ? readJson(body, { file, type: "json-key", path })
    : readToml(body, { file, path });
}

function withValue(
  text: string,
  { file, syntax, path }: ConfigSwitch,
  value: boolean | undefined,
): { text: string; opened: Receipt["opened"] } {
  const body = text.replace(/^\ufeff/, "");
  const bom = text.slice(0, text.length - body.length);
  const entry = { file, type: "json-key", path, value } as const;
  const edited =
    syntax === "json"
      ? putJson(body, entry, entry)
      : { text: changeToml(body, { path, value }), opened: [] };
  if (edited.text === undefined) {
    throw unsafeEdit(file, path);
  }
  return { text: bom + edited.text, opened: edited.opened };
}

/** The text with the switch off, and no other change. */
export function switchedOff(
  text: string | undefined,
  place: ConfigSwitch,
): { text: string; receipt: SwitchReceipt } {
  const value = valueIn(text, place);
  const { text: edited, opened } = withValue(text ?? "", place, false);
  const before = value === undefined ? undefined : Boolean(value);
  return { text: edited, receipt: { before, createdFile: text === undefined, opened } };
}

function switchedBack(
  text: string | undefined,
  place: ConfigSwitch,
  { before, ...created }: SwitchReceipt,
): string | undefined {
  if (before !== undefined || place.syntax === "toml") {
    return withValue(text ?? "", place, before).text;
  }
  const entry = { file: place.file, type: "json-key", path: place.path, value: false } as const;
  return dropEntry(text, { entry, ...created });
}

/** Sets it as it stood. One that was on, and that a person has switched on again, is left alone. */
export async function switchBack(
  place: ConfigSwitch,
  receipt: SwitchReceipt,
  followLink: boolean,
): Promise<void> {
  const text = readConfig(place.file);
  if (receipt.before === false || !valueIn(text, place)) {
    await swapConfig(place.file, text, switchedBack(text, place, receipt), { followLink });
  }
}
