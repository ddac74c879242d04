import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../support/sandbox.ts";

export interface Step {
  /** The heading above it. */
  section: string;
  command: string;
  /** The lines that the page shows below the command. */
  shown: string[];
  /** The latest code block that is no terminal's, for a command that asks for a paste. */
  snippet: string;
}

export const QUESTION = /\[y\/N\]|\[Enter: [^\]]*\]|\[numbers[^\]]*\]|\(hidden\):/;
const PLACEHOLDER = /<(?:digest|fingerprint)>/g;

/** Each line of a page's `console` blocks that starts with `$ `, in order. */
export function stepsOf(page: string): Step[] {
  const text = readFileSync(join(REPOSITORY, "docs", page), "utf8");
  const steps: Step[] = [];
  let section = "";
  let snippet = "";
  for (const [, heading, language, body] of text.matchAll(/^#+ (.*?)$|^```(\w*)\n(.*?)^```$/gms)) {
    if (heading !== undefined) {
      section = heading;
    } else if (language === "console") {
      for (const part of body.split(/^\$ /m).slice(1)) {
        const [command, ...shown] = part.trimEnd().split("\n");
        steps.push({ section, command, shown, snippet });
      }
    } else if (language === "sh" && section !== "Install Plugseal") {
      // Installing is tried by e2e/install. Any other such block would go untried.
      throw new Error(`${page}, ${section}: write commands in a console block.`);
    } else {
      snippet = body;
    }
  }
  return steps;
}

/** What the reader types at each question: whatever follows it on the page. */
export function answersOf({ shown, snippet }: Step): string[] {
  return shown
    .filter((line) => QUESTION.test(line))
    .map((line) => {
      if (line.startsWith("Paste")) {
        return `${snippet.replaceAll("\n", "\r")}\u0004`;
      }
      return line.includes("(hidden)")
        ? "a made-up secret\r"
        : `${line.split(QUESTION)[1].trim()}\r`;
    });
}

/** Puts in the values that earlier output gave for `<digest>` and `<fingerprint>`. */
export function filledIn(command: string, values: Map<string, string>): string {
  return command.replace(PLACEHOLDER, (name) => values.get(name) ?? name);
}

function patternOf(text: string): string {
  return text
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replaceAll("…", ".*?")
    .replace(PLACEHOLDER, "([0-9a-f]{12,64})");
}

/**
 * The first shown line that the screen lacks, in the page's order. A page may leave out lines, wrap
 * them, and cut them with "…". Records the whole value that it meets for each placeholder.
 */
export function firstMissing({ shown }: Step, screen: string, values: Map<string, string>) {
  const flat = (text: string) => text.replace(/\s+/g, " ").trim();
  let rest = flat(screen);
  for (const line of shown.map(flat)) {
    const match = new RegExp(patternOf(line)).exec(rest);
    if (match === null) {
      return line;
    }
    for (const [index, name] of (line.match(PLACEHOLDER) ?? []).entries()) {
      if (match[index + 1].length === 64) {
        values.set(name, match[index + 1]);
      }
    }
    rest = rest.slice(match.index + match[0].length);
  }
  return undefined;
}
