import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { parse } from "es-module-lexer";
import { hostImport } from "../../../../shared/modules.ts";
import { isScript } from "../node-package.ts";
import { aliasTarget, type Files, packageJsonAt, resolveFile } from "./resolve.ts";

export { init as loadLexer } from "es-module-lexer";

/** What one import comes to. Node's built-ins and what the host supplies are not reported. */
export type Import = { from: string; specifier: string } & (
  | { type: "package"; name: string }
  | { type: "unsupported" | "unresolved" | "computed" | "unreadable" }
);

export interface ImportGraph {
  /** The files that were reached by path, the starting ones included. */
  files: Set<string>;
  /** All that leads elsewhere. */
  imports: Import[];
}

// The lexer knows only ES modules. A match in a comment costs no more than a needless file.
const REQUIRE = /(?<![\w$.])require\(\s*(["'])([^"'\n]{1,500})\1\s*\)/g;
const PACKAGE_NAME = /^(?:@\w[\w.-]*\/)?\w[\w.-]*(?=\/|$)/;
const RELATIVE = /^\.\.?(?:\/|$)/;

interface Written {
  specifier: string;
  isComputed: boolean;
}

/** Undefined for what is not a script that can be read. */
function writtenIn(text: string): Written[] | undefined {
  const written = [...text.matchAll(REQUIRE)].map(([, , specifier = ""]) => {
    return { specifier, isComputed: false };
  });
  try {
    for (const each of parse(text)[0]) {
      if (each.type === "dynamic" && (each.specifier === undefined || each.glob)) {
        written.push({ specifier: text.slice(each.start, each.end), isComputed: true });
      } else if (each.type === "dynamic" ? !each.probablyTypeOnly : !each.typeOnly) {
        written.push(...(each.specifier ? [{ specifier: each.specifier, isComputed: false }] : []));
      }
    }
  } catch {
    return undefined;
  }
  return written;
}

/** Follows imports from the given scripts, and runs none. `folder` has the package.json, if any. */
export function followImports(files: Files, starts: string[], folder?: string): ImportGraph {
  const graph: ImportGraph = { files: new Set(starts), imports: [] };
  const json = folder === undefined ? undefined : packageJsonAt(files, folder);

  function follow(from: string, specifier: string): void {
    const alias = json && specifier.startsWith("#") ? aliasTarget(json, specifier) : undefined;
    const target = alias ?? specifier;
    const base = alias === undefined ? posix.dirname(from) : (folder ?? "");
    const file = RELATIVE.test(target) ? resolveFile(files, posix.join(base, target)) : undefined;
    const name = PACKAGE_NAME.exec(target)?.[0];
    if (file !== undefined) {
      graph.files.add(file);
    } else if (hostImport(target) === "unsupported") {
      graph.imports.push({ type: "unsupported", from, specifier });
    } else if (isBuiltin(target) || hostImport(target) === "supplied") {
      return;
    } else if (name === undefined) {
      graph.imports.push({ type: "unresolved", from, specifier });
    } else if (name !== json?.name) {
      graph.imports.push({ type: "package", name, from, specifier });
    }
  }

  for (const from of graph.files) {
    const text = isScript(from) ? files.textOf(from) : "";
    const written = text === undefined ? undefined : writtenIn(text);
    if (written === undefined) {
      graph.imports.push({ type: "unreadable", from, specifier: "" });
    }
    for (const { specifier, isComputed } of written ?? []) {
      if (isComputed) {
        graph.imports.push({ type: "computed", from, specifier });
      } else {
        follow(from, specifier);
      }
    }
  }
  return graph;
}
