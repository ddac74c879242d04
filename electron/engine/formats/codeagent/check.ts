import type { Signature } from "../../../../shared/extension.ts";
import type { Problem } from "../../../../shared/failure.ts";
import { type Fault, toProblems, withoutRepeats } from "../../base/config/fault.ts";
import { quoteName } from "../../base/config/problem.ts";
import { whyNotPortable } from "../../base/snapshot/portable-name.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { contributionFaults } from "./contribution-rules.ts";
import type { ManifestDocument } from "./document.ts";
import type { PluginManifest } from "./manifest.ts";
import { permissionFaults } from "./permission-rules.ts";
import { serverFaults } from "./server-rules.ts";
import { shapeFaults } from "./shape-rules.ts";
import { coverageFaults, verifySignature } from "./signature-rules.ts";

/** What the manifest is held against. Whatever is absent is not checked. */
interface Surroundings {
  directoryName?: string;
  snapshot?: Snapshot;
}

interface Checked {
  /** Present when nothing is wrong, or only the signature. */
  manifest?: PluginManifest;
  /** Everything that is wrong, the signature's problems included. */
  problems: Problem[];
  signature: Signature;
}

function identityFaults(id: unknown, directoryName: string | undefined): Fault[] {
  if (typeof id !== "string") {
    return [];
  }
  const flaw = whyNotPortable(id);
  if (flaw !== undefined) {
    return [
      { path: ["id"], message: `The id names a folder, but ${flaw}.`, fix: "Choose another." },
    ];
  }
  if (directoryName === undefined || id === directoryName) {
    return [];
  }
  const message = `The id is ${quoteName(id)}, but the folder is named ${quoteName(directoryName)}.`;
  return [
    { path: ["id"], message, fix: "Rename the folder or change the id, so that they match." },
  ];
}

function signatureOf(document: ManifestDocument, shape: Fault[], coverage: Fault[]): Signature {
  const { faults, fingerprint } = verifySignature(document.value);
  const problems = toProblems(document, withoutRepeats(shape, [...faults, ...coverage]));
  if (fingerprint === undefined) {
    return { status: "invalid", problems };
  }
  if (problems.length > 0) {
    return { status: "invalid", fingerprint, problems };
  }
  const covers = "files" in document.value ? "all-files" : "manifest";
  return { status: "valid", fingerprint, covers };
}

/** Applies every rule of the format. The reader, the signer and the SDK all come through here. */
export function checkManifest(document: ManifestDocument, surroundings: Surroundings): Checked {
  const { file, value } = document;
  const { directoryName, snapshot } = surroundings;
  const root = { path: [], fields: value };
  const isSigned = "signature" in value;

  const shape = shapeFaults(value);
  const signatureShape = shape.filter(({ path }) => path[0] === "signature");
  const otherShape = shape.filter(({ path }) => path[0] !== "signature");
  const coverage = snapshot === undefined ? [] : coverageFaults(value, snapshot, file);
  const faults = withoutRepeats(otherShape, [
    ...identityFaults(value.id, directoryName),
    ...contributionFaults(root),
    ...permissionFaults(root),
    ...serverFaults(root),
    ...(isSigned ? [] : coverage),
  ]);

  const signature: Signature = isSigned
    ? signatureOf(document, signatureShape, coverage)
    : { status: "unsigned" };
  const signatureProblems = signature.status === "invalid" ? signature.problems : [];
  return {
    manifest: faults.length === 0 ? (value as unknown as PluginManifest) : undefined,
    problems: [...toProblems(document, faults), ...signatureProblems],
    signature,
  };
}
