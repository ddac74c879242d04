import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import { underDigest } from "../base/snapshot/earlier-digest.ts";
import { ONLY_LINE_ENDINGS, withEndingsOf } from "../base/snapshot/line-endings.ts";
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
  const digests = accepted.map((digest) => digest.toLowerCase());
  if (digests.some((digest) => underDigest(snapshot, digest))) {
    return;
  }
  const cause = digests.some((digest) => withEndingsOf(snapshot, digest))
    ? `${ONLY_LINE_ENDINGS}, as after a checkout with git's autocrlf.`
    : "It may have changed since you reviewed it.";
  const message = accepted.every(isHash)
    ? `${extension.id} does not have the digest that you accepted. ${cause}`
    : "A digest is 64 hexadecimal characters, and nothing shorter is accepted.";
  const hint = `Review ${extension.id} again, and accept the digest that the review shows.`;
  const subject = { extension: refKey(extension), digest: snapshot.digest };
  throw new Refusal("digest-mismatch", message, hint).about(subject);
}
