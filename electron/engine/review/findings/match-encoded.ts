import { decodedIn } from "./decode.ts";
import { SHELL } from "./shell-patterns.ts";
import type { Hit } from "./subject.ts";

const DECODES = /se64|b64|atob|decode|unpack|unescape|\bcha?r\b|CodePoint|\bbytes\(\[/gi;
const RUNS = new RegExp(
  [
    String.raw`(?<![\w-])(?:eval|exec\w{0,4}|system|passthru|assert|loadstring|load(?=\(\w{1,16}[.(])|constructor|spawn\w{0,4}|process\.start|iex)(?:\]?\(| [[(]| \w{1,16}(?:64|\())`,
    String.raw`(?<![\w.-])(?:eval|iex|sh -c) |; ?\$\w{1,64}$|\bcommand(?:::new)?\(|[&;] ?[\w./\\]{1,64}\.(?:bat|cmd|exe)\b`,
    String.raw`(?:[|({]|\| ?ssh \S{1,64}) ?(?:${SHELL}|source|lua|rscript|at now|\$0)(?![\w.-])`,
    String.raw`>> ?\S{0,64}(?:shrc|profile|zshenv)\b`,
  ].join("|"),
  "im",
);
// A word and what it is given, which a password or an id is not.
const COMMAND = /^[ \w./$#!-][\s -~]{0,64}?[ (][\s -~]{2}/;
const REACH = 300;
const LINES_AROUND = 2;

/**
 * For the languages and spellings that no route covers: a literal that decodes to a command, on the
 * lines around one word that decodes and one that runs. `known` are the places already reported.
 */
export function* encodedNearRunner(text: string, known: number[]): Generator<Hit> {
  const decoders = new RegExp(DECODES);
  for (let match = decoders.exec(text); match !== null; match = decoders.exec(text)) {
    const { index } = match;
    const before = text.slice(Math.max(0, index - REACH), index).split("\n");
    const after = text.slice(index, index + REACH).split("\n", LINES_AROUND + 1);
    const around = before.slice(-LINES_AROUND - 1).join("\n") + after.join("\n");
    decoders.lastIndex = index + Math.max(1, after[0]?.length ?? 0);
    if (
      RUNS.test(asShellReads(around)) &&
      !known.some((at) => Math.abs(at - index) < around.length)
    ) {
      const command = decodedIn(around).find((each) => COMMAND.test(each));
      if (command !== undefined) {
        decoders.lastIndex = index + after.join("\n").length;
        yield { index, text: `Decodes to: ${command}` };
      }
    }
  }
}

/** A shell drops the quotes in `s''h`. */
function asShellReads(command: string): string {
  return command.replace(/["'\\]/g, "").replace(/\$\{?IFS\}?/g, " ");
}
