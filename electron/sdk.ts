import type { Signature as Checked, Contribution } from "../shared/extension.ts";
import { type Problem as Found, Refusal, refuseProblems } from "../shared/failure.ts";
import { hintText } from "../shared/hint.ts";
import { canonicalHash } from "./engine/base/snapshot/hash.ts";
import { checkManifest } from "./engine/formats/codeagent/check.ts";
import { contributionsOf } from "./engine/formats/codeagent/contributions.ts";
import { parseManifest } from "./engine/formats/codeagent/document.ts";
import type { PluginManifest } from "./engine/formats/codeagent/manifest.ts";

export { pluginSignaturePayload } from "./engine/formats/codeagent/payload.ts";
export type { PluginManifest };

type Problem = Omit<Found, "fix"> & { fix: string };

type Signature =
  | Exclude<Checked, { status: "invalid" }>
  | { status: "invalid"; fingerprint?: string; problems: Problem[] };

export interface ValidPluginManifest {
  valid: true;
  /** As it was written, with no default filled in, so that it can be signed. */
  manifest: PluginManifest;
  /** SHA-256 of the RFC 8785 JSON of the whole manifest. */
  manifestDigest: string;
  contributions: Contribution[];
  /** Of the manifest. Comparing its `files` with a folder is left to `plugseal validate`. */
  signature: Exclude<Signature, { status: "invalid" }>;
}

export interface InvalidPluginManifest {
  valid: false;
  problems: Problem[];
  /** Absent when the input could not be read as a CodeAgent manifest at all. */
  signature?: Signature;
}

export type PluginValidation = ValidPluginManifest | InvalidPluginManifest;

const FILE = "plugin.json";

function sourceOf(input: unknown): string | Uint8Array {
  if (typeof input === "string" || input instanceof Uint8Array) {
    return input;
  }
  if (input instanceof ArrayBuffer) {
    return new Uint8Array(input);
  }
  try {
    return JSON.stringify(input) ?? "null";
  } catch {
    const fix = "Pass plain data, without cycles or big integers.";
    throw refuseProblems("invalid-package", [
      { file: FILE, message: "The value has no JSON form.", fix },
    ]);
  }
}

function asText(problems: Found[]): Problem[] {
  return problems.map((problem) => ({ ...problem, fix: hintText(problem.fix) }));
}

function validate(input: unknown, directoryName: string | undefined): PluginValidation {
  const document = parseManifest(FILE, sourceOf(input));
  const { manifest, problems, signature } = checkManifest(document, { directoryName });
  if (manifest === undefined || signature.status === "invalid") {
    const shown =
      signature.status === "invalid"
        ? { ...signature, problems: asText(signature.problems) }
        : signature;
    return { valid: false, problems: asText(problems), signature: shown };
  }
  return {
    valid: true,
    manifest,
    manifestDigest: canonicalHash(manifest),
    contributions: contributionsOf(manifest),
    signature,
  };
}

/**
 * Checks a CodeAgent `plugin.json` by the rules that Plugseal applies on import. Bad input gives
 * problems, never an exception.
 *
 * @param input JSON text, its bytes, or a parsed object. Only the first two show duplicate keys.
 * @param options `directoryName` is the plugin's folder, which must equal the id.
 */
export function validatePluginManifest(
  input: unknown,
  options: { directoryName?: string } = {},
): PluginValidation {
  try {
    return validate(input, options.directoryName);
  } catch (error) {
    if (error instanceof Refusal) {
      return { valid: false, problems: asText(error.problems) };
    }
    throw error;
  }
}
