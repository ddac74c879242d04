import type { Fault } from "../../base/config/fault.ts";
import { quoteName } from "../../base/config/problem.ts";
import type { TomlDocument } from "../toml-document.ts";
import { readDocument, refuseFaults, shapeFaults, type TomlFile } from "./document.ts";
import { nameFaults, repeatFaults, SOURCE_ID } from "./names.ts";
import { parseReference } from "./reference.ts";
import type { SourceManifest } from "./source-schema.ts";
import validate from "./source-schema.ts?validator";

// `git@host` and `ssh://git@host` name an account, and are no secret.
const CREDENTIALS = /^(?:https?:\/\/[^/]*@|[a-z+]+:\/\/[^/:@]*:[^/]*@)/i;

export interface CheckedSource {
  manifest: SourceManifest;
  document: TomlDocument;
}

/** Reads the `source:selector` of a selection, which has no kind before it. */
export function parseSelected(ref: string): { source?: string; selector?: string } {
  return parseReference(`plugin:${ref}`, ["plugin"]) ?? {};
}

function* selectionFaults({ source, selection }: SourceManifest): Iterable<Fault> {
  const refs = (selection?.plugins ?? []).map(({ ref }) => ref);
  if (refs.length > 0 && source?.id === undefined) {
    const message = "A source that selects plugins needs an id.";
    yield { path: ["source", "id"], message, fix: "Add id under [source]." };
  }
  for (const [index, ref] of refs.entries()) {
    if (parseSelected(ref).source === undefined) {
      const message = `${quoteName(ref)} is not a source's id and a plugin's name.`;
      const fix = "Write it as company:review-workflow, with no kind before it.";
      yield { path: ["selection", "plugins", index, "ref"], message, fix };
    }
  }
  yield* repeatFaults(refs, (index) => ["selection", "plugins", index, "ref"]);
}

function* catalogFaults({ catalog = [] }: SourceManifest): Iterable<Fault> {
  for (const [index, { id, url, version, ref }] of catalog.entries()) {
    yield* nameFaults(["catalog", index, "id"], id, SOURCE_ID);
    if (CREDENTIALS.test(url)) {
      const fix = "Remove them, and let git's credential helper supply them.";
      yield { path: ["catalog", index, "url"], message: "The URL holds credentials.", fix };
    }
    if ((version === undefined) === (ref === undefined)) {
      const message = "A catalog has a version or, by its other name, a ref.";
      yield { path: ["catalog", index, "version"], message, fix: "Give exactly one of the two." };
    }
  }
  const ids = catalog.map(({ id }) => id);
  yield* repeatFaults(ids, (index) => ["catalog", index, "id"]);
}

export function checkSourceManifest(file: TomlFile): CheckedSource {
  const document = readDocument(file);
  refuseFaults(document, shapeFaults(document, validate));
  const manifest = document.value as SourceManifest;
  refuseFaults(document, [
    ...nameFaults(["source", "id"], manifest.source?.id, SOURCE_ID),
    ...selectionFaults(manifest),
    ...catalogFaults(manifest),
  ]);
  return { manifest, document };
}
