import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Package } from "../formats/package.ts";

const HASH = /^[0-9a-f]{64}$/i;

export function isHash(text: string): boolean {
  return HASH.test(text);
}

export function sameHash(given: string, actual: string): boolean {
  return given.toLowerCase() === actual;
}

/** The refusal never quotes the present digest: that is to be had from a review. */
export function assertAccepted({ extension, snapshot }: Package, accepted: string[]): void {
  if (accepted.some((digest) => sameHash(digest, snapshot.digest))) {
    return;
  }
  const message = accepted.every(isHash)
    ? `${extension.id} does not have the digest that you accepted. It may have changed since you reviewed it.`
    : "A digest is 64 hexadecimal characters, and nothing shorter is accepted.";
  const hint = `Review ${extension.id} again, and accept the digest that the review shows.`;
  const subject = { extension: refKey(extension), digest: snapshot.digest };
  throw new Refusal("digest-mismatch", message, hint).about(subject);
}
