import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeCacheOf, codeCachePath, isWorthCaching } from "../../electron/cli/precompiled.ts";

export function writeCodeCaches(folder: string): void {
  const files = readdirSync(folder).map((name) => join(folder, name));
  for (const bundle of files.filter(isWorthCaching)) {
    writeFileSync(codeCachePath(bundle), codeCacheOf(bundle));
  }
}
