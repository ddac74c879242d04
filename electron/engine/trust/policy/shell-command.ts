import { posix } from "node:path";
import { readTokens, type Token } from "./shell-tokens.ts";

export interface SplitCommand {
  /**
   * Everything that the command does, as words with their quotes removed. A variable that is set
   * and a redirection to or from a file are parts of their own.
   */
  parts: string[][];
  /** Whether the shell may do more than `parts` says, or something else. */
  opaque: boolean;
}

const MAX_NESTING = 8;

const KEYWORDS = new Set(
  "! { } if then elif else fi for select in while until do done case esac function coproc".split(
    " ",
  ),
);
const SHELLS = new Set(["sh", "bash", "dash", "ash", "ksh", "zsh"]);
const SCRIPT_FLAG = /^-[a-bd-z]*c[a-z]*$/;

interface Split extends SplitCommand {
  /** A script that is met twice, as in `eval $(...)`, is read once. */
  seen: Set<string>;
}

type Word = Extract<Token, { type: "word" }>;

/** The text that a command hands to a shell, as `eval` and `sh -c` do. */
function scriptsOf(words: string[]): string[] {
  if (words[0] === "eval" || words[0] === "trap") {
    return [words.slice(1).join(" ")];
  }
  const shell = words.findIndex((word) => SHELLS.has(posix.basename(word)));
  const flag = words.findIndex((word, index) => index > shell && SCRIPT_FLAG.test(word));
  return shell === -1 || flag === -1 ? [] : words.slice(flag + 1);
}

function addCommand(split: Split, words: Word[], depth: number): void {
  const start = words.findIndex((word) => !word.assigns && !KEYWORDS.has(word.text));
  for (const prefix of start === -1 ? words : words.slice(0, start)) {
    if (prefix.assigns) {
      split.parts.push([prefix.text]);
    } else {
      split.opaque = true;
    }
  }
  if (start === -1) {
    return;
  }
  const command = words.slice(start).map((word) => word.text);
  split.parts.push(command);
  split.opaque ||= words[start]?.globs === true;
  for (const script of scriptsOf(command)) {
    split.opaque = true;
    addScript(split, script, depth + 1);
  }
}

function touchesNoFile(operator: string, target: string): boolean {
  return target === "/dev/null" || (operator.endsWith("&") && /^(\d|-)$/.test(target));
}

function addScript(split: Split, script: string, depth: number): void {
  if (depth > MAX_NESTING || split.seen.has(script)) {
    return;
  }
  split.seen.add(script);
  const { tokens, substitutions, opaque } = readTokens(script);
  split.opaque ||= opaque;

  let words: Word[] = [];
  let redirection: string | undefined;
  for (const token of tokens) {
    if (token.type !== "word") {
      // `name()` defines a function, which can stand in for any command.
      split.opaque ||= redirection !== undefined || (token.text === "(" && words.length > 0);
      redirection = token.type === "redirection" ? token.text : undefined;
    } else if (redirection === undefined) {
      words.push(token);
    } else {
      if (!touchesNoFile(redirection, token.text)) {
        split.parts.push([redirection, token.text]);
      }
      redirection = undefined;
    }
    if (token.type === "separator") {
      addCommand(split, words, depth);
      words = [];
    }
  }
  for (const substitution of substitutions) {
    addScript(split, substitution, depth + 1);
  }
}

/** Splits a POSIX shell command without running or expanding anything. */
export function splitCommand(command: string): SplitCommand {
  const split: Split = { parts: [], opaque: false, seen: new Set() };
  addScript(split, command, 0);
  return { parts: split.parts, opaque: split.opaque };
}
