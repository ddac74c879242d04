import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { build } from "electron-builder";
import { ROOT } from "../paths.ts";
import { findElectronFolder } from "../runtime/electron.ts";

/** Packs dist/ into release/ for this system, on the runtime that the tests use. */
export async function buildDesktop({ installers }: { installers: boolean }): Promise<void> {
  const electronDist = realpathSync(findElectronFolder());
  const electronVersion = readFileSync(join(electronDist, "version"), "utf8").trim();
  await build({
    projectDir: ROOT,
    dir: !installers,
    publish: "never",
    config: { electronDist, electronVersion },
  });
}
