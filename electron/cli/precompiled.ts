import { existsSync, readFileSync, statSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";
import { compiledCodePath, keepCompiledCode } from "../engine/api/compiled-code.ts";

const CHUNK = /^\.\/[^/]+\.cjs$/;
/** The two entries, and the chunks that the start check, a relay and a keeper compile before they can answer. */
const STARTS_OFTEN =
  /^(?:run|all|plan|serve|providers|runtime|table|examine|connection|session|public|trace-api|policy|chokidar|dist|read|deliveries|approved-code|rules-reader)-.*\.cjs$/;
/** A smaller file gains next to nothing. */
const WORTH_CACHING = 16 * 1024;

const nodeRequire = createRequire(import.meta.filename);

/** V8's code is good for one build of Node. */
export function codeCachePath(bundle: string): string {
  const { version, versions, platform, arch } = process;
  return `${bundle}.${version}-${versions.v8}-${platform}-${arch}.cache`;
}

export function isWorthCaching(bundle: string): boolean {
  return STARTS_OFTEN.test(basename(bundle)) && statSync(bundle).size >= WORTH_CACHING;
}

function compile(bundle: string, cachedData?: Buffer): Script {
  return new Script(Module.wrap(readFileSync(bundle, "utf8")), { filename: bundle, cachedData });
}

/** V8 compiles a function at its first call, and so would cache little more than the top level. */
export function codeCacheOf(bundle: string): Buffer {
  const { setFlagsFromString }: typeof import("node:v8") = nodeRequire("node:v8");
  setFlagsFromString("--no-lazy");
  const script = compile(bundle);
  // V8 takes a cache only under the flags that it was made with.
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

/** The build's, or else one that this Node made at its first start. */
function findCodeCache(bundle: string): Buffer | undefined {
  const built = codeCachePath(bundle);
  if (existsSync(built)) {
    return readFileSync(built);
  }
  if (!isWorthCaching(bundle)) {
    return undefined;
  }
  // V8 checks only the length of the source, so the name has to change with the file.
  const { ino, ctimeMs } = statSync(bundle);
  const own = compiledCodePath(`${ino}-${ctimeMs}-${basename(built)}`);
  if (!existsSync(own)) {
    keepCompiledCode(own, () => codeCacheOf(bundle));
  }
  try {
    return readFileSync(own);
  } catch {
    return undefined;
  }
}

/** `require`, with code that was compiled before. Compiling is a fifth of the time of `list`. */
export function requirePrecompiled(bundle: string): unknown {
  const loaded = nodeRequire.cache[bundle];
  if (loaded !== undefined) {
    return loaded.exports;
  }
  const script = compile(bundle, findCodeCache(bundle));
  const module = new Module(bundle);
  const folder = dirname(bundle);
  const require = (id: string): unknown =>
    CHUNK.test(id) ? requirePrecompiled(join(folder, id)) : nodeRequire(id);
  // The bundle's chunks require it back, and must get this copy.
  nodeRequire.cache[bundle] = module;
  try {
    script.runInThisContext()(
      module.exports,
      Object.assign(require, nodeRequire),
      module,
      bundle,
      folder,
    );
  } catch (error) {
    delete nodeRequire.cache[bundle];
    throw error;
  }
  module.loaded = true;
  return module.exports;
}
