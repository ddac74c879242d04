import { hash } from "node:crypto";
import canonicalize from "canonicalize";

export function sha256(data: Uint8Array | string): string {
  return hash("sha256", data);
}

/** RFC 8785. Throws on what JSON cannot carry, such as a lone surrogate. */
export function canonicalJson(value: unknown): string {
  const json = canonicalize(value);
  if (json === undefined) {
    throw new TypeError("This value has no JSON form.");
  }
  return json;
}

export function canonicalHash(value: unknown): string {
  return sha256(canonicalJson(value));
}
