import { writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { codeCachePath, compileBundle } from "../../electron/cli/precompiled.ts";

/** V8 compiles a function at its first call, and so would cache little more than the top level. */
export function writeCodeCache(bundle: string): void {
  setFlagsFromString("--no-lazy");
  const script = compileBundle(bundle);
  // V8 takes a cache only under the flags that it was made with.
  setFlagsFromString("--lazy");
  writeFileSync(codeCachePath(bundle), script.createCachedData());
}
