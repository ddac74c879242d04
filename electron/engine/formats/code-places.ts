import { foldName } from "../base/snapshot/portable-name.ts";

const DECLARATIONS = [
  /\.[a-z]+-plugin\/(?:plugin|marketplace)\.json/,
  /(?:plugin|gemini-extension|\.?mcp|\.lsp|\.app|settings|(?:hooks\/)?hooks)\.json/,
  /monitors\/monitors\.json/,
  /\.plugseal(?:-bin)?/,
].map(({ source }) => source);

// With all that would keep a file of our own from being written: a folder of its name, or a file above it.
const DECLARATION = new RegExp(
  `^(?:${DECLARATIONS.join("|")})(?:/|$)|^(?:\\.claude-plugin|hooks|monitors)$`,
);

/** Claude Code puts `bin` on the PATH, which does not reach into its folders. */
export function isOnPath(path: string): boolean {
  return /^bin\/[^/]+$/.test(foldName(path));
}

export function isWorkflow(path: string): boolean {
  return /^workflows\/[^/]+\.[cm]?[jt]s$/.test(foldName(path));
}

/** Whether an agent runs the file at this path of a plugin, or what it declares, unasked. */
export function isCodePlace(path: string): boolean {
  return DECLARATION.test(foldName(path)) || isOnPath(path) || isWorkflow(path);
}
