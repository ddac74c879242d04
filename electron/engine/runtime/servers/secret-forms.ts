/** Anything shorter occurs inside other words, and hiding it there would spell it out. */
export const SHORTEST_SECRET = 4;
/** A shorter run of base64 turns up by chance in pictures. */
const SHORTEST_BASE64 = 8;

function jsonEscaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** As JavaScript, Python, Go and PHP write a string, and as JSON within JSON. */
function jsonForms(secret: string): string[] {
  const plain = jsonEscaped(secret);
  const ascii = plain.replace(/[^ -~]/g, unicodeEscape);
  const html = plain.replace(/[<>&]/g, unicodeEscape);
  return [plain, ascii, html, ascii.replaceAll("/", "\\/"), jsonEscaped(plain)];
}

/** Libraries disagree on which marks to encode, on spaces, and on the case of the digits. */
function urlForms(secret: string): string[] {
  const component = encodeURIComponent(secret);
  const strict = component.replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  const forms = [
    component,
    strict,
    strict.replaceAll("%2F", "/"),
    strict.replaceAll("%20", "+"),
    encodeURI(secret),
    new URLSearchParams({ "": secret }).toString().slice(1),
  ];
  return forms.flatMap((form) => [form, form.replace(/%../g, (code) => code.toLowerCase())]);
}

/** Inside longer data, such as `user:secret`, it may begin at any byte of a group of three. */
function base64Forms(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const whole = bytes.toString("base64");
  const inner = [0, 1, 2].map((offset) => {
    const shifted = Buffer.concat([Buffer.alloc(offset), bytes]);
    const first = Math.ceil((offset * 4) / 3);
    return shifted.toString("base64").slice(first, Math.floor((shifted.length * 4) / 3));
  });
  return [whole, whole.replaceAll("=", ""), ...inner]
    .filter((form) => form.length >= SHORTEST_BASE64)
    .flatMap((form) => [form, form.replaceAll("+", "-").replaceAll("/", "_")]);
}

function isShort(secret: string): boolean {
  return secret.trim().length < SHORTEST_SECRET;
}

/** The spellings in which a careless server gives a secret away. A hostile one has others. */
export function secretForms(value: string): string[] {
  // As the server receives it.
  const secret = Buffer.from(value).toString();
  if (isShort(secret)) {
    return [];
  }
  // A log is read a line at a time, so each line of a key has to be known on its own.
  const lines = secret.split(/[\r\n]/).map((line) => line.trim());
  const forms = [secret, ...lines, ...jsonForms(secret), ...urlForms(secret)];
  return [...forms, ...base64Forms(secret)].filter((form) => form.length >= SHORTEST_SECRET);
}

/** Any variable of a server may count as a secret, and these only turn something on or off. */
const SWITCH = /^(?:[01]|on|off|yes|no)?$/i;
/** An escape such as `\n` or `%3A` ends in a letter or digit, and still parts two words. */
const WORD_START = String.raw`(?:(?<![\p{L}\p{N}])|(?<=\\[nrt]|\\u[\da-fA-F]{4}|%[\dA-F]{2}))`;
const WORD_END = String.raw`(?![\p{L}\p{N}])`;

function wordPattern(form: string): string {
  const literal = form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return WORD_START + literal + WORD_END;
}

/** Finds the secrets that are too short for `secretForms`, wherever one is a word of its own. */
export function shortSecretPattern(values: string[]): RegExp | undefined {
  const forms = values
    .map((value) => Buffer.from(value.trim()).toString())
    .filter((secret) => isShort(secret) && !SWITCH.test(secret))
    .flatMap((secret) => {
      const base64 = Buffer.from(secret).toString("base64");
      return [secret, base64, ...jsonForms(secret), ...urlForms(secret)];
    });
  const longestFirst = [...new Set(forms)].sort((a, b) => b.length - a.length);
  return forms.length > 0 ? new RegExp(longestFirst.map(wordPattern).join("|"), "gu") : undefined;
}
