import { existsSync, readFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

const CHUNK = /^\.\/[^/]+\.cjs$/;
const nodeRequire = createRequire(import.meta.filename);

/** V8's code is good for one build of Node. Any other finds none, and compiles as usual. */
export function codeCachePath(bundle: string): string {
  return `${bundle}.${process.version}-${process.platform}-${process.arch}.cache`;
}

export function compileBundle(bundle: string, cachedData?: Buffer): Script {
  return new Script(Module.wrap(readFileSync(bundle, "utf8")), { filename: bundle, cachedData });
}

/** `require`, with the code that the build compiled. Compiling is a fifth of the time of `list`. */
export function requirePrecompiled(bundle: string): unknown {
  const loaded = nodeRequire.cache[bundle];
  if (loaded !== undefined) {
    return loaded.exports;
  }
  const cache = codeCachePath(bundle);
  const script = compileBundle(bundle, existsSync(cache) ? readFileSync(cache) : undefined);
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
