const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)/i;
const MAX_NAME_BYTES = 255;
/** Nearly every name. Of the rules, only that on devices can apply to it. */
const USUAL = /^[\w.-]{0,200}\w$/;

const RULES: [RegExp, string][] = [
  [/^\.{0,2}$/, "is not a file name"],
  [/[^ -~\u00a0-\uffff]/, "holds a control character"],
  [/[\ufffd\ud800-\udfff]/u, "is not valid Unicode"],
  [/[<>:"/\\|?*]/, 'holds one of < > : " / \\ | ? *, which Windows forbids'],
  [/[. ]$/, "ends in a dot or a space, which Windows drops"],
  [DEVICE, "is a device name on Windows"],
  // macOS ignores these in names, and Windows answers to short names: both can spell `.git`.
  [/[\u200c-\u200f\u202a-\u202e\u2066-\u206f\ufeff]/, "holds an invisible character"],
  [/^git~\d$/i, "is the short name of .git on Windows"],
];

/** Why a name would not mean the same one file on every system, if it would not. */
export function whyNotPortable(name: string): string | undefined {
  if (USUAL.test(name) && !DEVICE.test(name)) {
    return undefined;
  }
  if (Buffer.byteLength(name) > MAX_NAME_BYTES) {
    return `is longer than ${MAX_NAME_BYTES} bytes`;
  }
  return RULES.find(([pattern]) => pattern.test(name))?.[1];
}

/** Equal for two names that some file system takes for the same. */
export function foldName(name: string): string {
  return /^[ -~]*$/.test(name)
    ? name.toLowerCase()
    : name.normalize("NFC").toUpperCase().toLowerCase().normalize("NFC");
}
