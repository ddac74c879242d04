import { refuseProblems } from "../../../../shared/failure.ts";
import { toProblems, withoutRepeats } from "../../base/config/fault.ts";
import type { UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { requireText } from "../../base/snapshot/text.ts";
import { parseDocument, type TomlDocument } from "../toml-document.ts";
import type { CortexManifest } from "./manifest-schema.ts";
import { ruleFaults } from "./rules.ts";
import { settingFaults } from "./settings.ts";
import { shapeFaults } from "./shape-rules.ts";

const MAX_PROBLEMS = 200;

export interface Checked {
  manifest: CortexManifest;
  document: TomlDocument;
}

/** Applies every rule that concerns the manifest alone, and refuses with all that is wrong. */
export function checkManifest(file: Pick<UnhashedFile, "path" | "bytes">): Checked {
  const document = parseDocument(file.path, requireText(file));
  const { value } = document;
  const shape = [...document.faults, ...shapeFaults(value)];
  const faults = withoutRepeats(shape, [...ruleFaults(value), ...settingFaults(value, shape)]);
  if (faults.length > 0) {
    throw refuseProblems("invalid-package", toProblems(document, faults.slice(0, MAX_PROBLEMS)));
  }
  return { manifest: value as CortexManifest, document };
}
