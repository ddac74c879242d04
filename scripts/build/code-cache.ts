import { readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { codeCachePath, compileBundle } from "../../electron/cli/precompiled.ts";

/** The two entries, and the chunks that the start check, a relay and a keeper compile before they can answer. */
const STARTS_OFTEN =
  /^(?:run|all|serve|providers|runtime|table|examine|connection|session|public|trace-api|policy|chokidar|dist|read|deliveries|approved-code|rules-reader)-.*\.cjs$/;
/** A smaller file gains next to nothing. */
const WORTH_CACHING = 16 * 1024;

/** V8 compiles a function at its first call, and so would cache little more than the top level. */
function writeCodeCache(bundle: string): void {
  setFlagsFromString("--no-lazy");
  const script = compileBundle(bundle);
  // V8 takes a cache only under the flags that it was made with.
  setFlagsFromString("--lazy");
  writeFileSync(codeCachePath(bundle), script.createCachedData());
}

export function writeCodeCaches(folder: string): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    if (STARTS_OFTEN.test(basename(path)) && statSync(path).size >= WORTH_CACHING) {
      writeCodeCache(path);
    }
  }
}
