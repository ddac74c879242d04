const TOKEN_FORMS = [
  String.raw`(?:AKIA|ASIA)[A-Z2-7]{16}\b`,
  "gh[pousr]_[A-Za-z0-9]{36,255}",
  String.raw`github_pat_\w{60,255}`,
  String.raw`glpat-[\w-]{20,255}`,
  "npm_[A-Za-z0-9]{36,255}",
  String.raw`pypi-AgE[\w-]{50,255}`,
  "hf_[A-Za-z0-9]{34,255}",
  String.raw`xox[abprs]-\d{8,16}-[\w-]{16,255}`,
  "[sr]k_live_[A-Za-z0-9]{24,255}",
  String.raw`sk-(?:ant|proj|or|svcacct)-[\w-]{32,255}`,
  "sk-[A-Za-z0-9]{32,255}",
  String.raw`AIza[\w-]{35}`,
];
const PRIVATE_KEY = String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?:\s|\\n){0,40}[A-Za-z0-9+/]{40,255}`;
const SECRET = new RegExp(String.raw`\b(?:${TOKEN_FORMS.join("|")})|${PRIVATE_KEY}`, "g");

const PLACEHOLDER = /example|your|placeholder|redacted|123456|abcdef|x{5}|0{8}/i;

// Secrets of no known form, told by what leads up to them, and long encoded runs.
const LIKELY_SECRET =
  /(?<=(?:token|secret|password|passwd|key)["']?(?:=|: ?)["']?|bearer |: basic |:\/\/[^\s:/@]{1,64}:(?=[^\s/@]{1,128}@))[\w+/=.~%!-]{6,}|[A-Za-z0-9+]{32,}/gi;

/** Keys and tokens in the forms that their issuers publish, less those that are plainly samples. */
export function* knownSecrets(text: string): Generator<RegExpExecArray> {
  for (const match of text.matchAll(SECRET)) {
    if (!PLACEHOLDER.test(match[0])) {
      yield match;
    }
  }
}

/** Keeps the prefix, which says what kind of secret it is, and the length. */
export function maskKnownSecrets(text: string): string {
  return text.replace(SECRET, (secret) => {
    const kept = secret.startsWith("-----") ? secret.lastIndexOf("-") + 1 : 4;
    return secret.slice(0, kept).padEnd(secret.length, "*");
  });
}

/** Also masks what only looks secret, so it does not suit text that has to be exact. */
export function maskLikelySecrets(text: string): string {
  return maskKnownSecrets(text).replace(LIKELY_SECRET, (secret) => "*".repeat(secret.length));
}
