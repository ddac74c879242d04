import { createHash } from "node:crypto";
import * as ed25519 from "@noble/ed25519";
import { sha256 } from "../snapshot/hash.ts";

export const PUBLIC_KEY_BYTES = 32;
export const SIGNATURE_BYTES = 64;

// The library's synchronous functions need to be given a hash.
ed25519.hashes.sha512 = (message: Uint8Array): Uint8Array<ArrayBuffer> =>
  new Uint8Array(createHash("sha512").update(message).digest());

export function publicKeyOf(seed: Uint8Array): Uint8Array {
  return ed25519.getPublicKey(seed);
}

export function sign(message: Uint8Array, seed: Uint8Array): Uint8Array {
  return ed25519.sign(message, seed);
}

/** By RFC 8032, not the library's default of ZIP 215, and never for a key of small order. */
export function verify(signature: Uint8Array, message: Uint8Array, publicKey: Uint8Array): boolean {
  return ed25519.verify(signature, message, publicKey, { zip215: false });
}

export function fingerprintOf(publicKey: Uint8Array): string {
  return sha256(publicKey);
}

export function toBase64(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString("base64");
}

/** Undefined unless the text is the one padded, standard spelling of that many bytes. */
export function fromBase64(text: string, length: number): Uint8Array | undefined {
  const bytes = Buffer.from(text, "base64");
  return bytes.length === length && toBase64(bytes) === text ? bytes : undefined;
}
