import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import {
  fingerprintOf,
  fromBase64,
  PUBLIC_KEY_BYTES,
  SIGNATURE_BYTES,
  verify,
} from "../../base/keys/ed25519.ts";
import { canonicalJson } from "../../base/snapshot/hash.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import type { Workspace } from "../../base/workspace.ts";
import { parseJson } from "../../formats/json.ts";
import { EXTENSIONS_FOLDER } from "../../state/workspace/layout.ts";
import { hasRealFolder, readCommitted } from "./committed-file.ts";
import type { ReviewRecord } from "./review-record-schema.ts";
import isRecord from "./review-record-schema.ts?guard";

/** A plugin's signature is over bare JSON, so neither can pass for the other. */
const DOMAIN = "plugseal-review-v1\n";

export type ReadRecord =
  { file: string; fingerprint: string; record: ReviewRecord } | { file: string; fault: string };

export function recordFolder({ kind, id }: ExtensionRef): string {
  return `${EXTENSIONS_FOLDER}/reviews/${kind}s/${id}`;
}

export function recordFile(ref: ExtensionRef, fingerprint: string): string {
  return `${recordFolder(ref)}/${fingerprint}.json`;
}

export function reviewPayload(statement: Omit<ReviewRecord, "signature">): Uint8Array {
  return Buffer.from(DOMAIN + canonicalJson(statement));
}

export function keyFingerprint(publicKey: string): string | undefined {
  const key = fromBase64(publicKey, PUBLIC_KEY_BYTES);
  return key && fingerprintOf(key);
}

/** The fingerprint of its key, if the signature holds. */
export function signerOf<Signed extends { publicKey: string; signature: string }>(
  signed: Signed,
  payloadOf: (statement: Omit<Signed, "signature">) => Uint8Array,
): string | undefined {
  const { signature, ...statement } = signed;
  const key = fromBase64(signed.publicKey, PUBLIC_KEY_BYTES);
  const value = fromBase64(signature, SIGNATURE_BYTES);
  const holds = key && value && verify(value, payloadOf(statement), key);
  return holds ? fingerprintOf(key) : undefined;
}

function readRecord(workspace: Workspace, file: string): ReadRecord {
  const { value } = parseJson(file, readCommitted(workspace, file, MIB) ?? "");
  if (!isRecord(value)) {
    return { file, fault: "It is not a review that this version of Plugseal can read." };
  }
  const record = value as ReviewRecord;
  const fingerprint = signerOf(record, reviewPayload);
  if (fingerprint === undefined) {
    return { file, fault: "Its signature does not hold." };
  }
  // macOS may list a folder's name in another Unicode form than the one that was signed.
  const isInPlace = recordFile(record, fingerprint).normalize() === file.normalize();
  return isInPlace
    ? { file, fingerprint, record }
    : { file, fault: "It was signed for another extension, or by another key than its name says." };
}

function orFault(file: string, read: () => ReadRecord[]): ReadRecord[] {
  try {
    return read();
  } catch (error) {
    const { message, problems } = expectedFailure(error);
    return [{ file, fault: problems?.[0]?.message ?? message }];
  }
}

/** Every record of an extension, with its signature checked. A bad one spoils no other. */
export function readRecords(workspace: Workspace, ref: ExtensionRef): ReadRecord[] {
  const folder = recordFolder(ref);
  return orFault(folder, () => {
    const names = hasRealFolder(workspace, folder) ? readdirSync(join(workspace.root, folder)) : [];
    return names
      .filter((name) => name.endsWith(".json"))
      .sort()
      .map((name) => `${folder}/${name}`)
      .flatMap((file) => orFault(file, () => [readRecord(workspace, file)]));
  });
}

export function recordBy(
  workspace: Workspace,
  ref: ExtensionRef,
  fingerprint: string,
): ReviewRecord | undefined {
  return readRecords(workspace, ref)
    .filter((read) => "record" in read)
    .find((read) => read.fingerprint === fingerprint)?.record;
}

export function checkedFingerprint(given: string): string {
  if (!/^[0-9a-f]{64}$/i.test(given)) {
    throw new Refusal(
      "usage",
      "A fingerprint is 64 hexadecimal characters, and nothing shorter is accepted.",
      "Ask the reviewer for theirs. It is shown when they make a key or sign a review.",
    );
  }
  return given.toLowerCase();
}
