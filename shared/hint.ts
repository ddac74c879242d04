import { commandLine, quoteWord } from "./command-line.ts";
import type { ExtensionRef } from "./extension.ts";
import { refKey, type WorkspaceInfo } from "./workspace.ts";

/** These act on no workspace, and so take no `-C`. */
const ANYWHERE = ["browse", "build", "keygen", "scan", "sign", "validate"] as const;

/** These concern plugins alone, and name one by its bare id. */
const BY_ID = [
  "config set",
  "instructions enable",
  "plugin review",
  "select",
  "tools",
  "undecline",
] as const;

/** `github-token` is no command of its own, but an option of the one that failed. */
export type Command =
  | (typeof ANYWHERE)[number]
  | (typeof BY_ID)[number]
  | "add"
  | "adopt --undo"
  | "agents"
  | "approve"
  | "attest"
  | "config"
  | "credentials set"
  | "disable"
  | "doctor"
  | "enable"
  | "github-token"
  | "hook list"
  | "install"
  | "inventory"
  | "link"
  | "list"
  | "lock"
  | "login"
  | "moved"
  | "permissions"
  | "permissions approve"
  | "plan"
  | "publishers"
  | "remove"
  | "restore"
  | "review"
  | "reviewers"
  | "reviewers show"
  | "reviewers trust"
  | "revoke"
  | "show"
  | "sync"
  | "tool list"
  | "trash"
  | "trust"
  | "update"
  | "verify"
  | "waiting";

/** A word as it is, or a blank that the user fills in, such as `<source>`. */
export type Word = string | { blank: string };

type Scope = { personal: true } | Pick<WorkspaceInfo, "personal" | "root">;

export interface Action {
  command: Command;
  extension?: ExtensionRef;
  words: Word[];
  /** Set where it may not be the caller's own. */
  workspace?: Scope;
}

declare const SUGGESTED: unique symbol;

export interface Suggestion {
  /** Whole sentences, of which the last says what the action does. They name no command. */
  readonly text: string;
  readonly action: Action;
  /** What follows, such as another way. */
  readonly rest?: Hint;
  /** Only this module makes one, so that each becomes text in JSON. */
  readonly [SUGGESTED]: true;
}

/** A next step. The terminal prints its action as a command, and the window draws a button. */
export type Hint = string | Suggestion;

let flagsInJson: string[] = [];

/** Crosses to the window as plain data, and becomes text wherever it is written as JSON. */
class Suggested implements Suggestion {
  declare readonly [SUGGESTED]: true;
  readonly text: string;
  readonly action: Action;
  readonly rest?: Hint;

  constructor(text: string, action: Action, rest?: Hint) {
    this.text = text;
    this.action = action;
    this.rest = rest;
  }

  toJSON(): string {
    return hintText(this, flagsInJson);
  }
}

export function blank(name: string): Word {
  return { blank: name };
}

type Operands = [extension: ExtensionRef, ...words: Word[]] | Word[];

function actionOf(command: Command, operands: Operands): Action {
  const [first, ...words] = operands;
  if (typeof first !== "object" || "blank" in first) {
    return { command, words: operands as Word[] };
  }
  return { command, extension: { kind: first.kind, id: first.id }, words: words as Word[] };
}

export function suggest(text: string, command: Command, ...operands: Operands): Suggestion {
  return new Suggested(text, actionOf(command, operands));
}

/** For a hint that may be read in another workspace. Without one, it is the reader's own. */
export function suggestIn(
  scope: Scope | undefined,
  text: string,
  command: Command,
  ...operands: Operands
): Suggestion {
  const workspace: Scope | undefined =
    scope && (scope.personal ? { personal: true } : { personal: false, root: scope.root });
  return new Suggested(text, { ...actionOf(command, operands), workspace });
}

/** The same step, in other words. */
export function retold({ action, rest }: Suggestion, text: string): Suggestion {
  return new Suggested(text, action, rest);
}

function joinTwo(first: Hint, second: Hint): Hint {
  if (typeof first !== "string") {
    return new Suggested(first.text, first.action, joinHints(first.rest, second));
  }
  return typeof second === "string"
    ? `${first} ${second}`
    : new Suggested(`${first} ${second.text}`, second.action, second.rest);
}

/** One after the other, each with its action. */
export function joinHints(...hints: (Hint | undefined)[]): Hint {
  const [first = "", ...others] = hints.filter((hint): hint is Hint => Boolean(hint));
  return others.reduce(joinTwo, first);
}

function isAmong(commands: readonly Command[], command: Command): boolean {
  return commands.includes(command);
}

/** The command to paste. `flags` are the caller's own `-C` or `--global`. */
export function commandOf(action: Action, flags: string[] = []): string {
  const { command, extension, words, workspace } = action;
  if (command === "github-token") {
    return "--github-token-env <name>";
  }
  const name = extension && (isAmong(BY_ID, command) ? extension.id : refKey(extension));
  return [
    commandLine(["plugseal", ...(workspace || isAmong(ANYWHERE, command) ? [] : flags)]),
    command,
    name && quoteWord(name),
    ...words.map((word) => (typeof word === "string" ? quoteWord(word) : `<${word.blank}>`)),
    workspace && commandLine(workspace.personal ? ["--global"] : ["-C", workspace.root]),
  ]
    .filter(Boolean)
    .join(" ");
}

function sentencesOf(hint: Hint, flags: string[]): string {
  if (typeof hint === "string") {
    return hint;
  }
  const { text, action, rest } = hint;
  const verb = action.command === "github-token" ? "add" : "run";
  const sentence = `${leadOf(text)} ${verb} \`${commandOf(action, flags)}\`.`;
  return rest === undefined ? sentence : `${sentence} ${sentencesOf(rest, flags)}`;
}

function leadOf(text: string): string {
  return `${text.endsWith(".") ? text.slice(0, -1) : text}:`;
}

/** A hint with its commands, for a terminal, an agent or a file. */
export function hintText(hint: Hint, flags: string[] = []): string {
  if (typeof hint === "string" || hint.rest !== undefined) {
    return sentencesOf(hint, flags);
  }
  const { text, action } = hint;
  // A long command ends the line, so that no mark after it is copied with it.
  const isLong = action.extension !== undefined || action.words.length > 0;
  return isLong ? `${leadOf(text)} ${commandOf(action, flags)}` : sentencesOf(hint, flags);
}

/** Indented JSON, whose hints have these flags. A replacer would be called for every value. */
export function jsonWithHints(value: unknown, flags: string[]): string {
  flagsInJson = flags;
  try {
    return JSON.stringify(value, null, 2);
  } finally {
    flagsInJson = [];
  }
}
