import type { CompositePlugin } from "../../../../shared/extension.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import { PROVENANCE_FILE } from "./layout.ts";
import type { Plugin } from "./plugin.ts";

const MAX_STEM = 55;
const SHORT_HASH = 12;

export function compositeOf({ identity, manifest }: Plugin, packageHash: string): CompositePlugin {
  const words = identity.match(/[a-z0-9]+/g) ?? [];
  const stem = words.join("-").slice(0, MAX_STEM).replace(/-$/, "");
  return {
    name: `dalo-${stem}-${sha256(identity).slice(0, SHORT_HASH)}`,
    version: `0.0.0+dalo.${packageHash.slice(0, SHORT_HASH)}`,
    family: "dalo",
    provenanceFile: PROVENANCE_FILE,
    provenance: {
      schema_version: 1,
      portable_plugin: identity,
      package_hash: packageHash,
      authored_version: manifest.plugin.version ?? null,
    },
  };
}
