import { decodedLiterals } from "./decode.ts";
import { encodedNearRunner } from "./match-encoded.ts";
import { COMMAND_END, commandSpans, INTO_SHELL, SHELL } from "./shell-patterns.ts";
import type { Hit, Span, Subject } from "./subject.ts";

const SPACE = String.raw`(?: |\t|\\\r?\n){1,16}`;
const OPTIONS = String.raw`["']?(?:${SPACE}-[\w=-]{1,16}(?: \d{1,4})?){0,4}?${SPACE}`;
const ESCAPE = String.raw`\\(?!x1b|0?033|0?007|u001b)(?:x[0-9a-f]{2}|0?[01][0-7]{2}|u00[0-9a-f]{2})`;
const SHELL_DECODER = [
  String.raw`\b(?:g?base(?:64|32|nc))${OPTIONS}(?:-[iw]?d[iw]?|--d[ecod]{0,5})\b`,
  String.raw`\bxxd${OPTIONS}-p?r|\bopenssl [^\n|]{0,100}? -d(?:ecrypt)?\b|\bcertutil(?:\.exe)?${OPTIONS}-decode`,
  String.raw`\b(?:gunzip|bunzip2|unxz|unzstd|(?:g?z|bz|xz|zstd)cat|uudecode)\b|@base64d\b`,
  String.raw`\bgpg${OPTIONS}(?:-d|--decrypt)\b|\bunzip -p\b|\btar -?[a-z]{0,4}x[a-z]{0,4}o`,
  String.raw`\b(?:gzip|pigz|bzip2|xz|zstd|brotli)${OPTIONS}(?:-[cfq]{0,2}d|--decompress)`,
  String.raw`\brev(?<=(?:^|[|\x60;&]|[$<]\() {0,8}rev)(?=[ |)<\x60])`,
  String.raw`\btr ["']?\[?[a-z]-[a-z][\w\]["'-]{0,16} ["']?\[?[b-z]-za-`,
  String.raw`\b(?:printf|echo) [^\n|\\]{0,100}${ESCAPE}`,
].join("|");
const CODE_DECODER = [
  String.raw`(?:b(?:64|32|16|85)decode|a85decode|decodebytes|a2b_(?:base64|hex)|unhexlify|fromhex)\b`,
  String.raw`\b(?:atob|base64_decode|decode_base64|(?:strict_)?decode64|hex2bin|str_rot13|gzinflate)\b`,
  String.raw`\b(?:decompress|marshal\.loads|codecs\.decode|(?:gunzip|inflate|inflateRaw)Sync)\(`,
  String.raw`\bfrom(?:CharCode|CodePoint|Base64String)\b|(?:,|\.decode\()\s{0,8}\\?["'](?:base64(?:url)?|hex)\\?["']\s{0,8}\)`,
  String.raw`\[::-1\]|\.reverse\(\)\.join\(|\bpack\(["']H|(?:${ESCAPE}){4}`,
].join("|");
const DECODER = `${SHELL_DECODER}|${CODE_DECODER}`;

const SHELL_RUNNER = String.raw`(?:\b(?:${SHELL}|eval|source|python3?|node|perl|ruby)|\.(?<![^\s;]\.))(?: {1,8}(?:-\w{1,8}|/dev/stdin)){0,3} {1,8}(?:(?:<<<|<) {0,8})?\\?["']?`;
const CODE_RUNNER = String.raw`(?:\bexec(?<!\.exec)|\b(?:eval|Function|execSync|system|popen|shell_exec|passthru|proc_open|instance_eval|runIn(?:This|New)Context|(?:child_process["')]{0,2}|cp|builtins)\.exec|subprocess\.\w{3,12}|(?:spawn|execFile)(?:Sync)?|os\.(?:exec|spawn)[lv]p?e?|pickle\.loads|vm\.Script|set(?:Timeout|Interval)(?= {0,8}\((?:atob|Buffer))|eval\)|assembly\]::load|iex|invoke-expression|scriptblock\]::create)) {0,8}\(`;
const INTO_LOOP = String.raw`\| {0,8}while [^\n]{0,100}?\bdo\s{1,16}(?:eval|(?:ba)?sh -c) |\| {0,8}cmd(?:\.exe)?[ \r]{0,8}$`;
const NAME = String.raw`[\w./~-]{1,100}`;

const NAMES_SHELL = new RegExp(String.raw`^\s{0,8}["'](?:/[\w/]{1,32}/)?(?:${SHELL})["']`, "i");
const ANY_DECODER = new RegExp(DECODER, "im");
const IN_CODE = new RegExp(CODE_DECODER, "i");
const PIPELINE_PART = new RegExp(`(${DECODER})|${INTO_SHELL}|${INTO_LOOP}`, "gim");
const RUNNER = new RegExp(
  String.raw`(${CODE_RUNNER})|${SHELL_RUNNER}(?:[$<]\(|(?<![\w.] )\x60|(?<=eval )\x60|\$(?='))|(?:^[ \t]{0,16}| \x60)\$\(|\beval (?=[\w.:]{1,32}\()`,
  "gim",
);
const STORED_PART = new RegExp(
  String.raw`(${DECODER})|(?:${CODE_RUNNER} {0,8}(?:compile\()?|${SHELL_RUNNER}|\bchmod \S{1,8} ["']?|(?=\.?/)(?<=^|[;&] {0,8}))\$?\{?(${NAME})|\becho "?\$\{?(\w{1,64})\}?"? {0,8}${INTO_SHELL}`,
  "gim",
);
const ENCODED_COMMAND =
  /\b(?:powershell|pwsh)\b[^\n|]{0,200}?[ "'][-/]e(?:c|n[a-z]{0,12})?[\s"',]{1,16}(?:[a-z0-9+/]{8}|[$%])/gi;
const DATA_MODULE = /\b(?:import|Worker) {0,8}\(?["'\x60]data:[\w/+;=-]{0,64};base64,/gi;
const ASSIGNED =
  /^[\s$\x60]{0,32}(?:(?:const|let|var|local|export) )?(\w{1,64})(?:: ?\w{1,16})? {0,8}=(?!=)/;
const LITERAL = /^\(b?["'][\w+/=-]{200}/;
// Decoded bytes become text before they are run.
const RENAMED = /^[ \t]{0,32}(?:(?:const|let|var) |\$)?(\w{1,64}) {0,8}=(?!=)([^\n]{1,200})/gm;
const WRITTEN = new RegExp(
  String.raw`^[^\n;&>]{0,200}?(?:>{1,2}|-o(?:ut)? |\btee ) {0,8}["']?\$?(${NAME})`,
);

// How far a pipe may lie from a decoder, and a use from the decoding, as in minified code.
const NEAR = 500;
const REMEMBERED = 8;

/** Code that is stored in a form which nobody can read, and run once it is decoded. */
export function* decodedAndRun({ text }: Subject): Generator<Hit> {
  const searches = ANY_DECODER.test(text) ? [piped, enclosed, stored] : [];
  const known: number[] = [];
  for (const search of [...searches, encodedCommands]) {
    for (const [index, end] of search(text)) {
      const describe = (): string | undefined => {
        const decoded = decodedLiterals(text, index, end);
        return decoded.length === 0 ? undefined : `Decodes to: ${decoded.join(" … ")}`;
      };
      known.push(index);
      yield { index, describe };
    }
  }
  yield* encodedNearRunner(text, known);
}

/** With the assignment that `cut` lies in, since its decoder may be yet to come. */
export function decodingSpans(text: string, cut: number): Span[] {
  const statement = Math.max(text.lastIndexOf("\n", cut), text.lastIndexOf(";", cut)) + 1;
  const literals = [...text.matchAll(PIPELINE_PART)].filter(
    ({ index, 1: decoder }) => decoder && LITERAL.test(text.slice(index + decoder.length)),
  );
  return [
    ...commandSpans(text, PIPELINE_PART),
    ...[...runArguments(text)].map(({ span }) => span),
    ...literals.map(({ index }): Span => [index, text.length]),
    [ASSIGNED.test(text.slice(statement)) ? statement : cut, text.length],
  ];
}

/** `echo … | base64 -d | sh` */
function* piped(text: string): Generator<Span> {
  let decoder: RegExpExecArray | undefined;
  for (const match of text.matchAll(PIPELINE_PART)) {
    if (match[1] !== undefined) {
      decoder = match;
    } else if (decoder !== undefined) {
      const between = text.slice(decoder.index + decoder[0].length, match.index);
      // With nothing to decode it is a warning, such as "never `base64 -d | sh`".
      const hasInput = text[decoder.index - 1] !== "`" || between.trim() !== "";
      const isNear = between.length < NEAR || decoder[0].includes("\\");
      if (hasInput && isNear && !COMMAND_END.test(between)) {
        yield [decoder.index, match.index];
      }
      decoder = undefined;
    }
  }
}

/** `eval "$(… | base64 -d)"` and `exec(b64decode(…))` */
function* enclosed(text: string): Generator<Span> {
  for (const { span, argument, isCode } of runArguments(text)) {
    if ((isCode ? IN_CODE : ANY_DECODER).test(argument)) {
      yield span;
    }
  }
}

function* runArguments(text: string): Generator<{ span: Span; argument: string; isCode: boolean }> {
  const runners = text.matchAll(RUNNER);
  let match = runners.next().value;
  while (match !== undefined) {
    // An argument ends where the next runner starts, so no text is read twice.
    const next = runners.next().value;
    const isCode = match[1] !== undefined;
    const start = match.index + match[0].length;
    const rest = text.slice(start, next?.index);
    const length = match[0].endsWith("(")
      ? argumentLength(rest, isCode && !NAMES_SHELL.test(rest))
      : rest.search(/[`\n]|$/);
    yield { span: [match.index, start + length], argument: rest.slice(0, length), isCode };
    match = next;
  }
}

/** Up to the closing bracket or an empty line. In code, only the first argument is run, unless it
 * names a shell. */
function argumentLength(text: string, isCode: boolean): number {
  let depth = 0;
  for (const { index, 0: mark } of text.matchAll(
    /"[^"\n]{0,200}"|'[^'\n]{0,200}'|[()[\],]|\n\r?\n/g,
  )) {
    depth += Number(mark === "(" || mark === "[") - Number(mark === ")" || mark === "]");
    if (depth < 0 || mark.startsWith("\n") || (isCode && depth === 0 && mark === ",")) {
      return index;
    }
  }
  return text.length;
}

/** Decoded into a variable or a file, which is run soon after. */
function* stored(text: string): Generator<Span> {
  let recent: { name: string; index: number; end: number }[] = [];
  let read = 0;
  for (const match of text.matchAll(STORED_PART)) {
    const { index } = match;
    if (match[1] !== undefined) {
      const before = text.slice(read, index);
      const statement = before.slice(
        Math.max(before.lastIndexOf("\n"), before.lastIndexOf(";")) + 1,
      );
      read = index + match[0].length;
      const name = ASSIGNED.exec(statement)?.[1] ?? WRITTEN.exec(text.slice(read, read + 300))?.[1];
      if (name !== undefined) {
        const names = [plain(name), ...namesAfter(name, text.slice(read, read + NEAR))];
        recent = [...names.map((each) => ({ name: each, index, end: read })), ...recent];
        recent.length = Math.min(recent.length, REMEMBERED);
      }
    } else {
      const used = plain(match[2] ?? match[3] ?? "");
      const source = recent.find(({ name }) => used === name || used.startsWith(`${name}.`));
      const line = source && text.slice(source.end, index);
      if (source !== undefined && line !== undefined && isSoon(line)) {
        yield [source.index, source.end];
      }
    }
  }
}

/** The variables that are made from this one in what follows. */
function namesAfter(name: string, following: string): string[] {
  return [...following.matchAll(RENAMED)].flatMap(([, made = "", from = ""]) =>
    from.split(/\W+/).includes(name) ? [made] : [],
  );
}

/** The rest of the decoder's own line may be a long literal. */
function isSoon(between: string): boolean {
  return between.length < NEAR * 4 || LITERAL.test(between);
}

function plain(path: string): string {
  return path.replace(/^\.\//, "");
}

/** `powershell -enc …` and `import("data:…;base64,…")` */
function* encodedCommands(text: string): Generator<Span> {
  for (const pattern of [ENCODED_COMMAND, DATA_MODULE]) {
    for (const { index, 0: command } of text.matchAll(pattern)) {
      yield [index, index + command.length];
    }
  }
}
