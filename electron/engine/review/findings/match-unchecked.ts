import type { Hit, Subject } from "./subject.ts";

// What lies between a setting and its value, in a shell, a config file or code.
const TO = String.raw`[\s"'\\\],:=]{1,16}`;
const NO = String.raw`${TO}(?:false|0|no|off)\b`;
// An address that is still the official one, or this machine.
const USUAL_HOST = String.raw`(?:pypi\.(?:python\.)?org|files\.pythonhosted\.org|localhost|127\.0\.0\.1)(?![\w.-])`;

const CHECKSUMS = new RegExp(
  [
    String.raw`\bgosumdb${TO}(?:off\b|(?!sum\.golang\.(?:org|google\.cn)(?![\w.-]))[\w-]{1,64}\.\w)`,
    // Naming one's own private modules is usual. A whole forge, or everything, is not.
    String.raw`\bgo(?:nosumdb|private|insecure)${TO}(?:[\w./*-]{1,100},){0,8}(?:\*(?:\.\*|\.com|\.org)?|github\.com(?:/\*)?)(?![\w./*-])`,
    String.raw`\bgonosumcheck${TO}(?:1|true|\*)|\bgoflags${TO}[^\n]{0,100}?-insecure\b`,
    String.raw`checksum_?behaviou?r${TO}(?:ignore|update)\b|verify[-_]?store[-_]?integrity${NO}`,
    String.raw`disable_checksum_validation${TO}(?:true|1)\b|\bcorepack_integrity_keys${TO}0\b`,
    String.raw`--(?:allow-unauthenticated|allow-untrusted|allow-insecure-repositories|no-?gpg-?checks?|ignore-checksums?|skip(?:checksums|integ|pgpcheck))\b`,
    String.raw`\bgpgcheck${NO}|\bdeb \[[^\]\n]{0,100}trusted=yes|::AllowUnauthenticated${TO}(?:true|1)\b`,
  ].join("|"),
  "gi",
);
const CERTIFICATES = new RegExp(
  [
    String.raw`(?:strict[-_]?ssl|\bssl_verify|\bhttp\.sslverify|secure-http|check[-_]revoke)${NO}`,
    // Alone in a code span it is only named, as in a list of what to look out for.
    String.raw`node_tls_reject_unauthorized${NO}(?!\x60)`,
    String.raw`(?:trusted[-_]host|insecure[-_]host|\bgoinsecure(?= ?=))${TO}(?!${USUAL_HOST})[\w*$-]{1,64}[.:\w]`,
    String.raw`\bgit_ssl_no_verify${TO}(?:1|true)\b|\bconfig set (?:global\.)?(?:cafile|cert) \S`,
  ].join("|"),
  "gi",
);

function* hitsOf(text: string, pattern: RegExp): Generator<Hit> {
  for (const { index } of text.matchAll(pattern)) {
    yield { index };
  }
}

/** A package manager is told to take what fails its checksum or signature. */
export function checksumsOff({ text }: Subject): Iterable<Hit> {
  return hitsOf(text, CHECKSUMS);
}

/** A package manager, or git, is told to believe any server, or another authority. */
export function certificatesOff({ text }: Subject): Iterable<Hit> {
  return hitsOf(text, CERTIFICATES);
}
