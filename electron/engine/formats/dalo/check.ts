import type { Fault } from "../../base/config/fault.ts";
import type { TomlDocument } from "../toml-document.ts";
import { readDocument, refuseFaults, shapeFaults, type TomlFile } from "./document.ts";
import { hookFaults } from "./hook-rules.ts";
import type { DaloManifest } from "./manifest-schema.ts";
import validate from "./manifest-schema.ts?validator";
import { pluginFaults } from "./plugin-rules.ts";
import { toolFaults } from "./tool-rules.ts";

export interface Checked {
  manifest: DaloManifest;
  document: TomlDocument;
}

/** Another version may have any shape, so nothing else is said of it. */
function* versionFaults({ value }: TomlDocument): Iterable<Fault> {
  const version = value.schema_version;
  if (typeof version === "number" && version !== 1) {
    const message = `unsupported plugin schema version ${version} (supported: 1)`;
    yield { path: ["schema_version"], message, fix: "Write it in version 1 of the format." };
  }
}

/** Applies every rule that concerns the manifest and the name of its folder. */
export function checkManifest(file: TomlFile, folderName: string): Checked {
  const document = readDocument(file);
  refuseFaults(document, versionFaults(document));
  refuseFaults(document, shapeFaults(document, validate));
  const manifest = document.value as DaloManifest;
  const faults = [
    ...pluginFaults(manifest, folderName),
    ...toolFaults(manifest),
    ...hookFaults(manifest),
  ];
  refuseFaults(document, faults);
  return { manifest, document };
}
