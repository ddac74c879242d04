import { refuseProblems } from "../../../../shared/failure.ts";
import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import { type JsonDocument, parseJson, textField } from "../json.ts";
import { type EntrySource, entrySource } from "./entry-source.ts";

export interface MarketplaceEntry {
  /** Its place among the `plugins`. */
  index: number;
  name?: string;
  description?: string;
  source: EntrySource;
  fields: JsonObject;
}

export interface Marketplace extends JsonDocument {
  entries: MarketplaceEntry[];
}

// A scan opens every entry of one file in turn.
let latest: { text: string; marketplace: Marketplace } | undefined;

function entryOf(value: unknown, index: number, pluginRoot: string | undefined): MarketplaceEntry {
  const fields = isObject(value) ? value : {};
  const name = textField(fields.name);
  const description = textField(fields.description);
  return { index, name, description, source: entrySource(fields.source, pluginRoot), fields };
}

/** Reads Claude Code's or Codex's marketplace file. A bad entry does not spoil the others. */
export function parseMarketplace(file: string, text: string): Marketplace {
  if (latest?.text === text) {
    return latest.marketplace;
  }
  const document = parseJson(file, text);
  const { value } = document;
  if (!isObject(value) || !Array.isArray(value.plugins)) {
    const fix = 'Add "plugins": [{ "name": …, "source": … }].';
    throw refuseProblems("invalid-package", [
      { file, message: "The marketplace has no list of plugins.", fix },
    ]);
  }
  const pluginRoot = isObject(value.metadata) ? textField(value.metadata.pluginRoot) : undefined;
  const marketplace = {
    ...document,
    entries: value.plugins.map((entry, index) => entryOf(entry, index, pluginRoot)),
  };
  latest = { text, marketplace };
  return marketplace;
}
