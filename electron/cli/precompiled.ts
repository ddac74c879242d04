import { existsSync, readFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";

/** V8's code is good for one build of Node. Any other finds none, and compiles as usual. */
export function codeCachePath(bundle: string): string {
  return `${bundle}.${process.version}-${process.platform}-${process.arch}.cache`;
}

export function compileBundle(bundle: string, cachedData?: Buffer): Script {
  return new Script(Module.wrap(readFileSync(bundle, "utf8")), { filename: bundle, cachedData });
}

/** `require`, with the code that the build compiled. Compiling is a fifth of the time of `list`. */
export function requirePrecompiled(bundle: string): unknown {
  const require = createRequire(bundle);
  if (!existsSync(codeCachePath(bundle))) {
    return require(bundle);
  }
  const module = new Module(bundle);
  // The bundle's chunks require it back, and must get this copy.
  require.cache[bundle] = module;
  const start = compileBundle(bundle, readFileSync(codeCachePath(bundle))).runInThisContext();
  start(module.exports, require, module, bundle, dirname(bundle));
  module.loaded = true;
  return module.exports;
}
