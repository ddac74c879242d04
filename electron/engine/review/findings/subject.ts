import { posix } from "node:path";
import type { Extension, McpContribution } from "../../../../shared/extension.ts";
import type { HookContribution } from "../../../../shared/hook.ts";
import { bytesIn } from "../../base/snapshot/blocks.ts";
import { foldName } from "../../base/snapshot/portable-name.ts";
import type { Snapshot, SnapshotFile } from "../../base/snapshot/snapshot.ts";
import { isTextFile, textPieces, wholeText } from "../../base/snapshot/text.ts";
import { type Settings, settingsReader } from "./settings.ts";

/** What a file is to the agent that is given the extension. */
type Role =
  "prompt" | "nested-skill" | "nested-plugin" | "plugin-config" | "codex-config" | "other";

/** One file, or one window of a large one, as the rules see it. */
export interface Subject {
  file: SnapshotFile;
  role: Role;
  isText: boolean;
  /** Whether it is the module that the sandbox runs. */
  isSandboxed: boolean;
  /** Empty for a binary that no agent loads. In JSON, escapes are spelled out. */
  text: string;
  /** The text of Markdown that agents load, and so may execute. Otherwise empty. */
  prompt: string;
  settings: Settings;
  /** The MCP servers and hooks that the file declares. */
  launches: Launch[];
}

/** A file whose text is yet to be read. */
export interface FileSubject extends Omit<Subject, "text"> {
  pieces: Iterable<string>;
  whole(): string;
}

export type Span = [start: number, end: number];

/** A program that is started. In JSON its words lie apart, so the text alone does not show it. */
export interface Launch {
  kind: "mcp" | "hook";
  /** A command and its arguments, or one string for a shell. */
  words: string[];
  line?: number;
}

/** A place that a rule points at. */
export interface Hit {
  /** Into the subject's text. */
  index?: number;
  line?: number;
  /** What to show, where the text around `index` would not do. */
  text?: string;
  /** The same, where it takes work. Only called for a hit that is listed. */
  describe?: () => string | undefined;
}

const PLUGIN_MANIFEST = /(?:^|\/)(?:\.[a-z]+-plugin\/plugin|gemini-extension)\.json$/;
const PLUGIN_CONFIG = /^(?:\.?mcp|\.lsp|settings|(?:hooks\/)?hooks|monitors\/[^/]+)\.json$/;
const PLUGIN_PROMPT = /^(?:commands|agents)\/.+\.md$/s;

const MARKDOWN = /\.(?:md[xc]?|markdown|txt|tmpl)$/i;

const ESCAPE = /\\r\\n|\\u[0-9a-fA-F]{4}|\\["\\/bfnrt]/g;
// One `replace` holds all its matches at once, which for a file of escapes is gigabytes.
const ESCAPE_BATCH = new RegExp(String.raw`(?:(?:${ESCAPE.source})[^\\]*){1,1000}`, "g");

/** Yields one file at a time, so that only one file's text is held. */
export function* subjectsOf(
  snapshot: Snapshot,
  extension: Extension,
  files: "all" | "loaded" = "all",
): Generator<FileSubject> {
  const roleOf = roleFinder(snapshot, extension);
  const readSettings = settingsReader();
  const launches = launchesByFile(extension);
  const { program } = extension;

  for (const file of snapshot.files.values()) {
    const role = roleOf(file.path);
    if (files === "loaded" && role === "other") {
      continue;
    }
    const isText = isTextFile(file);
    // Agents load a file in spite of a stray byte, so one must not hide the rest.
    const encoding = isText ? "utf-8" : (wideEncoding(file) ?? (role !== "other" && "utf-8"));
    const saved = (): string => (encoding ? wholeText(file, encoding) : "");
    // What an agent loads decides a boundary, and so is searched whole.
    const loaded = role === "other" ? undefined : saved();
    const pieces = loaded === undefined && encoding ? textPieces(file, encoding) : [loaded ?? ""];
    const isPrompt = role === "prompt" || role === "nested-skill";
    const isJson = !isPrompt && (/\.json$/i.test(file.path) || launches.has(file.path));
    let settings: Settings = { entries: [], escaped: [] };
    if (isPrompt || role === "codex-config") {
      settings = readSettings(loaded ?? "", isPrompt ? "markdown" : "yaml");
    }
    yield {
      pieces: isJson ? withoutEscapes(pieces) : pieces,
      whole: () => (isJson ? spellOutEscapes(saved()) : saved()),
      file,
      role,
      isText,
      isSandboxed: program?.type === "wasm" && program.entry === file.path,
      prompt: isPrompt ? (loaded ?? "") : "",
      settings,
      launches: launches.get(file.path) ?? [],
    };
  }
}

export function isMarkdown({ file, prompt }: Subject): boolean {
  return prompt !== "" || MARKDOWN.test(file.path);
}

/** PowerShell saves and runs UTF-16. It stays a binary, and the rules still say what it holds. */
function wideEncoding(file: SnapshotFile): string | undefined {
  return { fffe: "utf-16le", feff: "utf-16be" }[Buffer.from(bytesIn(file, 0, 2)).toString("hex")];
}

function wordsOf(contribution: McpContribution | HookContribution): string[] {
  if (contribution.kind === "hook") {
    return "command" in contribution ? [contribution.command, ...(contribution.args ?? [])] : [];
  }
  const { transport } = contribution;
  return transport.type === "stdio" ? [transport.command, ...transport.args] : [];
}

function launchesByFile({ contributions, manifestPath }: Extension): Map<string, Launch[]> {
  const byFile = new Map<string, Launch[]>();
  for (const contribution of contributions) {
    if (contribution.kind === "mcp" || contribution.kind === "hook") {
      const { kind, declaredAt } = contribution;
      const file = declaredAt?.file ?? manifestPath;
      const launches = byFile.get(file) ?? [];
      launches.push({ kind, words: wordsOf(contribution), line: declaredAt?.line });
      byFile.set(file, launches);
    }
  }
  return byFile;
}

/** Letter case is ignored, as the file systems of macOS and Windows ignore it. */
function roleFinder(snapshot: Snapshot, extension: Extension): (path: string) => Role {
  const prompts = new Set<string>();
  const skillFolders = new Set<string>();
  for (const contribution of extension.contributions) {
    if ("file" in contribution && contribution.file !== undefined) {
      prompts.add(contribution.file);
      if (contribution.kind === "skill" && contribution.wholeOnly === undefined) {
        skillFolders.add(posix.dirname(foldName(contribution.file)));
      }
    }
  }
  const pluginFolders = new Set(
    [...snapshot.files.keys()]
      .map(foldName)
      .filter((path) => PLUGIN_MANIFEST.test(path) && pathsBelow(skillFolders, path).length > 0)
      .map((path) => path.replace(PLUGIN_MANIFEST, "") || "."),
  );

  return (exactPath: string): Role => {
    if (prompts.has(exactPath)) {
      return "prompt";
    }
    const path = foldName(exactPath);
    if (pathsBelow(skillFolders, path).length === 0) {
      return "other";
    }
    if (posix.basename(path) === "skill.md") {
      return "nested-skill";
    }
    if (PLUGIN_MANIFEST.test(path)) {
      return "nested-plugin";
    }
    if (`/${path}`.endsWith("/agents/openai.yaml")) {
      return "codex-config";
    }
    const inPlugin = pathsBelow(pluginFolders, path);
    if (inPlugin.some((relative) => PLUGIN_PROMPT.test(relative))) {
      return "prompt";
    }
    return inPlugin.some((relative) => PLUGIN_CONFIG.test(relative)) ? "plugin-config" : "other";
  };
}

/** The path, relative to each of the folders that holds it. */
function pathsBelow(folders: Set<string>, path: string): string[] {
  const parts = path.split("/");
  return parts.flatMap((_, depth) =>
    folders.has(parts.slice(0, depth).join("/") || ".") ? [parts.slice(depth).join("/")] : [],
  );
}

/** Where an escape starts that the end of the text may have cut short. Otherwise the end. */
function wholeEscapesEnd(json: string): number {
  const last = json.lastIndexOf("\\");
  let first = last;
  while (json[first - 1] === "\\") {
    first -= 1;
  }
  const isOpen = last !== -1 && (last - first) % 2 === 0 && json.length - last < "\\u0000".length;
  return isOpen ? last : json.length;
}

function* withoutEscapes(pieces: Iterable<string>): Generator<string> {
  let held: string | undefined;
  for (const piece of pieces) {
    const end = wholeEscapesEnd(held ?? "");
    if (held !== undefined) {
      yield spellOutEscapes(held.slice(0, end));
    }
    held = (held?.slice(end) ?? "") + piece;
  }
  yield spellOutEscapes(held ?? "");
}

function spellOutEscapes(json: string): string {
  return json.replace(ESCAPE_BATCH, (batch) => batch.replace(ESCAPE, spellOut));
}

/** An escaped line break becomes a space, so that line numbers stay true. */
function spellOut(escaped: string): string {
  return String(JSON.parse(`"${escaped}"`)).replace(/\r?\n/, " ");
}
