/** Vitest's global setup. Unit tests start real guest processes, which run from dist/guests. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { build, type Rolldown } from "vite";
import writeFileAtomic from "write-file-atomic";
import { DIST } from "../paths.ts";
import { targets } from "./targets.ts";

/** Each file is replaced in one step, since another run of the tests may be starting it. */
export async function setup(): Promise<void> {
  const folder = join(DIST, "guests");
  mkdirSync(folder, { recursive: true });
  for (const bundle of targets.guests.bundles()) {
    const built = await build({ ...bundle, build: { ...bundle.build, write: false } });
    for (const file of (built as Rolldown.RolldownOutput).output) {
      const content = file.type === "chunk" ? file.code : Buffer.from(file.source);
      await writeFileAtomic(join(folder, file.fileName), content);
    }
  }
}
