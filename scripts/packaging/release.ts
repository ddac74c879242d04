import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ALL_TARGETS, buildTargets } from "../build/targets.ts";
import { DIST, ROOT } from "../paths.ts";
import { thirdPartyNotices } from "./notices.ts";

/** Its standard library is compiled into the templates, which the bundler does not see. */
const ASSEMBLYSCRIPT = join(ROOT, "node_modules", "assemblyscript");

/** The page's worker holds it, and Vite does not report the sources of a worker. */
const LOWLIGHT = join(ROOT, "node_modules", "lowlight");

/** Fills dist/ with all that the npm package and the desktop build ship, and with nothing else. */
export async function buildRelease(): Promise<void> {
  rmSync(DIST, { recursive: true, force: true });
  const sources = await buildTargets(ALL_TARGETS);
  const notices = thirdPartyNotices([...sources, ASSEMBLYSCRIPT, LOWLIGHT]);
  writeFileSync(join(DIST, "THIRD-PARTY-NOTICES.txt"), notices);
}
