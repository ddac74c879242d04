import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { type AfterPackContext, build } from "electron-builder";
import { ROOT } from "../paths.ts";
import { findElectronFolder } from "../runtime/electron.ts";
import { buildLinuxInstallers, removeDanglingLinks } from "./linux.ts";

/** Packs dist/ into release/ for this system, on the runtime that the tests use. */
export async function buildDesktop({ installers }: { installers: boolean }): Promise<void> {
  const electronDist = realpathSync(findElectronFolder());
  const electronVersion = readFileSync(join(electronDist, "version"), "utf8").trim();
  const isLinux = process.platform === "linux";
  const packed: AfterPackContext[] = [];
  await build({
    projectDir: ROOT,
    dir: !installers || isLinux,
    publish: "never",
    config: { electronDist, electronVersion, afterPack: (context) => void packed.push(context) },
  });
  for (const { appOutDir, packager } of isLinux ? packed : []) {
    removeDanglingLinks(appOutDir);
    if (installers) {
      await buildLinuxInstallers(appOutDir, packager.appInfo.version);
    }
  }
}
