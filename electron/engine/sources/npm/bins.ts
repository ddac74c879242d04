import { posix } from "node:path";
import { isObject, type JsonObject } from "../../../../shared/json-object.ts";

const PLAIN_NAME = /^\w[\w.+-]*$/;
const SHEBANG = /^#!\s*(?:\S*\/env\s+(?:-S\s*)?)?([^\r\n]+)/;

/** A package's programs by name, as paths within it. One that points out of it is passed over. */
export function binsOf(name: string, { bin }: JsonObject): Map<string, string> {
  const declared = typeof bin === "string" ? { [name]: bin } : bin;
  const entries = Object.entries(isObject(declared) ? declared : {}).flatMap(([key, path]) => {
    const inside = posix.join("/", String(path).replaceAll("\\", "/")).slice(1);
    return PLAIN_NAME.test(posix.basename(key)) ? [[posix.basename(key), inside] as const] : [];
  });
  return new Map(entries);
}

/** As npx chooses: the only one, or the one that is named after the package. */
export function defaultBin(name: string, bins: Map<string, string>): string | undefined {
  const paths = new Set(bins.values());
  return paths.size === 1 ? [...paths][0] : bins.get(posix.basename(name));
}

/** Read from its first line here, since Windows does not read it. */
export function interpreterOf(path: string, bytes: Uint8Array): string[] {
  const line = SHEBANG.exec(new TextDecoder().decode(bytes.subarray(0, 256)))?.[1]?.trim();
  if (!line) {
    return /\.[cm]?js$/i.test(path) ? ["node"] : [];
  }
  const [program = "", ...options] = line.split(/\s+/);
  if (program.includes("=")) {
    return [];
  }
  return [posix.basename(program) === "node" ? "node" : program, ...options];
}
