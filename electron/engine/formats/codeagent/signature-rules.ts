import { signIt } from "../../../../shared/common-hints.ts";
import { blank } from "../../../../shared/hint.ts";
import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import type { Fault } from "../../base/config/fault.ts";
import { quoteName } from "../../base/config/problem.ts";
import {
  fingerprintOf,
  fromBase64,
  PUBLIC_KEY_BYTES,
  SIGNATURE_BYTES,
  verify,
} from "../../base/keys/ed25519.ts";
import { withEndings } from "../../base/snapshot/line-endings.ts";
import { isLitter } from "../../base/snapshot/litter.ts";
import type { Snapshot, SnapshotFile } from "../../base/snapshot/snapshot.ts";
import type { PluginManifest } from "./manifest.ts";
import { pluginSignaturePayload } from "./payload.ts";

const SIGN_AGAIN = signIt("Get an untouched copy from the publisher. If it is yours, sign it.");

/** The `files` field that a snapshot calls for. */
export function fileHashes(snapshot: Snapshot, manifestPath: string): Map<string, string> {
  const others = [...snapshot.files.values()].filter(({ path }) => path !== manifestPath);
  return new Map(others.map(({ path, sha256 }) => [path, sha256]));
}

function mismatchOf(file: SnapshotFile | undefined, hash: unknown): string {
  if (file === undefined) {
    return "is listed, but is not among the package's other files";
  }
  const converted = [withEndings(file, "\n"), withEndings(file, "\r\n")];
  const how = converted.some(({ sha256 }) => sha256 === hash) ? ", only by its line endings" : "";
  return `differs from the file that was listed${how}`;
}

/** Every file that differs from the manifest's `files`, is missing or is not listed. */
export function coverageFaults(
  manifest: JsonObject,
  snapshot: Snapshot,
  manifestPath: string,
): Fault[] {
  if (!isObject(manifest.files)) {
    return [];
  }
  const fix = "signature" in manifest ? SIGN_AGAIN : signIt('Remove "files", or sign it.');
  const faults: Fault[] = [];
  const actual = fileHashes(snapshot, manifestPath);
  const unlisted = new Set(actual.keys());
  for (const [listed, hash] of Object.entries(manifest.files)) {
    const path = listed.normalize("NFC");
    unlisted.delete(path);
    // Litter is no part of a package, whatever was signed.
    if (actual.get(path) !== hash && !isLitter(path)) {
      const state = mismatchOf(actual.has(path) ? snapshot.files.get(path) : undefined, hash);
      faults.push({ path: ["files", listed], message: `${quoteName(listed)} ${state}.`, fix });
    }
  }
  for (const path of unlisted) {
    const message = `${quoteName(path)} is in the package, but is not listed.`;
    faults.push({ path: ["files", path], message, fix });
  }
  return faults;
}

function decode(text: unknown, length: number): Uint8Array | undefined {
  return typeof text === "string" ? fromBase64(text, length) : undefined;
}

function encodingFault(key: string, length: number): Fault {
  const message = `This is not the standard, padded base64 of ${length} bytes.`;
  return { path: ["signature", key], message, fix: SIGN_AGAIN };
}

/** Checks the `signature` of a manifest that has one. */
export function verifySignature(manifest: JsonObject): { faults: Fault[]; fingerprint?: string } {
  if (!isObject(manifest.signature)) {
    const message = "The signature is not an object with algorithm, publicKey and value.";
    return { faults: [{ path: ["signature"], message, fix: SIGN_AGAIN }] };
  }
  const publicKey = decode(manifest.signature.publicKey, PUBLIC_KEY_BYTES);
  const value = decode(manifest.signature.value, SIGNATURE_BYTES);
  const faults: Fault[] = [];
  if (!("publisher" in manifest)) {
    faults.push({
      path: ["publisher"],
      message: "A signed plugin must name its publisher.",
      fix: signIt('Add "publisher": { "name": "…" }, or name one.', "--publisher", blank("name")),
    });
  }
  if (value === undefined) {
    faults.push(encodingFault("value", SIGNATURE_BYTES));
  }
  if (publicKey === undefined) {
    return { faults: [...faults, encodingFault("publicKey", PUBLIC_KEY_BYTES)] };
  }
  const payload = pluginSignaturePayload(manifest as unknown as PluginManifest);
  if (value !== undefined && !verify(value, payload, publicKey)) {
    const message = "The signature does not match this manifest and key.";
    faults.push({ path: ["signature"], message, fix: SIGN_AGAIN });
  }
  return { faults, fingerprint: fingerprintOf(publicKey) };
}
