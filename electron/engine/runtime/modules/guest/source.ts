import { posix } from "node:path";
import { parse } from "es-module-lexer";
import { transform } from "sucrase";
import type { SealedCopy } from "./sealed-files.ts";
import { unsupported } from "./unsupported.ts";

export { init as loadLexer } from "es-module-lexer";

export interface Source {
  format: "module" | "commonjs" | "json";
  code: string;
}

function withoutTypes(code: string, filePath: string): string {
  return transform(code, {
    filePath,
    transforms: filePath.endsWith(".cts") ? ["typescript", "imports"] : ["typescript"],
    disableESTransforms: true,
    preserveDynamicImport: true,
  }).code;
}

function isModule(copy: SealedCopy, path: string, code: string): boolean {
  if (/\.[cm][jt]s$/.test(path)) {
    return /\.m[jt]s$/.test(path);
  }
  if (copy.scopeOf(path)?.manifest.type === "module") {
    return true;
  }
  const [, , , hasModuleSyntax] = parse(code, path);
  return hasModuleSyntax;
}

/** A sealed file as JavaScript or JSON. */
export function readSource(copy: SealedCopy, path: string): Source {
  const extension = posix.extname(path);
  if (extension === ".node" || extension === ".wasm") {
    throw unsupported(`Importing the binary ${path}`);
  }
  const text = copy.text(path);
  if (extension === ".json") {
    return { format: "json", code: text };
  }
  const code = /^\.[cm]?ts$/.test(extension) ? withoutTypes(text, path) : text;
  return { format: isModule(copy, path, code) ? "module" : "commonjs", code };
}
