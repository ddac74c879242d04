import { readFileSync, realpathSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { Refusal, refuseProblems } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import { isInside } from "../../base/files/inside.ts";
import { replaceFile } from "../../base/files/replace-file.ts";
import { sign, toBase64 } from "../../base/keys/ed25519.ts";
import { loadKey, type SigningKey } from "../../base/keys/signing-key.ts";
import { canonicalHash } from "../../base/snapshot/hash.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { parseJson } from "../json.ts";
import { refusePackagedKeys } from "../packaged-keys.ts";
import { manifestFile } from "../reader.ts";
import { checkManifest } from "./check.ts";
import { parseManifest, refuseOversize } from "./document.ts";
import type { PluginManifest } from "./manifest.ts";
import { pluginSignaturePayload } from "./payload.ts";
import { setField } from "./set-field.ts";
import { fileHashes } from "./signature-rules.ts";

export interface SignRequest {
  folder: string;
  /** Of that folder. */
  snapshot: Snapshot;
  manifestPath: string;
  keyPath: string;
  /** Replaces the manifest's publisher. */
  publisher?: string;
}

export interface SignedPlugin {
  id: string;
  fingerprint: string;
  manifestDigest: string;
  /** How many files the signature covers besides the manifest. */
  files: number;
}

function refuseKeyInside(folder: string, key: SigningKey): void {
  if (isInside(realpathSync.native(folder), key.path)) {
    throw new Refusal(
      "key-in-package",
      `The signing key ${key.path} is inside the plugin, so it would be published.`,
      suggest("Move it out of the folder. If that was ever shared, make a new key.", "keygen"),
    );
  }
}

function signedText(original: Uint8Array, request: SignRequest, key: SigningKey): string {
  const { snapshot, manifestPath, publisher } = request;
  // Unlike a TextDecoder, a Buffer keeps the BOM.
  let text = Buffer.from(original).toString();
  if (publisher !== undefined) {
    text = setField(text, "publisher", { name: publisher });
  }
  text = setField(text, "files", Object.fromEntries(fileHashes(snapshot, manifestPath)));
  const payload = pluginSignaturePayload(parseJson(manifestPath, text).value as PluginManifest);
  const value = toBase64(sign(payload, key.seed));
  return setField(text, "signature", { algorithm: "ed25519", publicKey: key.publicKey, value });
}

/** Writes `files` and `signature` into the manifest, if the result is a valid plugin. */
export function signPlugin(request: SignRequest): SignedPlugin {
  const { folder, snapshot, manifestPath, keyPath } = request;
  const original = manifestFile(snapshot, manifestPath).bytes;
  // Only well-formed JSON can be edited in place.
  parseManifest(manifestPath, original);
  const key = loadKey(keyPath);
  refuseKeyInside(folder, key);
  refusePackagedKeys(snapshot);

  const text = signedText(original, request, key);
  refuseOversize(manifestPath, text, "With its signature and list of files, the manifest");
  const surroundings = { snapshot, directoryName: basename(resolve(folder)) };
  const { manifest, problems } = checkManifest(parseManifest(manifestPath, text), surroundings);
  if (manifest === undefined || problems.length > 0) {
    throw refuseProblems("invalid-package", problems);
  }

  const target = join(folder, manifestPath);
  if (!readFileSync(target).equals(original)) {
    throw new Refusal(
      "source-changed",
      `${manifestPath} changed while it was being signed, and was left as it is.`,
      "Sign it again.",
    );
  }
  replaceFile(target, text);
  return {
    id: manifest.id,
    fingerprint: key.fingerprint,
    manifestDigest: canonicalHash(manifest),
    files: snapshot.files.size - 1,
  };
}
