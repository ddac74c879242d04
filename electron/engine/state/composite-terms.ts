import type { Extension } from "../../../shared/extension.ts";
import type { Summary } from "./ledger-schema.ts";

/** What the ledger keeps of a composite plugin, so that its selection is known without reading it. */
export function compositeTermsOf(extension: Extension): Summary["bundle"] {
  const { bundle, stableId, requires = [], boundaries } = extension;
  if (bundle === undefined) {
    return undefined;
  }
  const members = boundaries
    .filter(({ kind, requirement }) => kind === "member" && requirement === "required")
    .flatMap(({ id, contractHash: hash }) => (hash === undefined ? [] : [{ id, hash }]));
  return { stableId, requires, members };
}
