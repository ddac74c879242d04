import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { create } from "tar";
import { isOnPath } from "../programs.ts";
import { buildDebianPackage } from "./debian.ts";

/** conda-forge's runtime has a link into the home folder of whoever built it. */
export function removeDanglingLinks(unpacked: string): void {
  for (const path of readdirSync(unpacked).map((name) => join(unpacked, name))) {
    if (!existsSync(path)) {
      rmSync(path, { force: true });
    }
  }
}

/**
 * Writes them beside the unpacked build, since electron-builder would download tools for both.
 * There is no AppImage: its path differs at every start, and agents need the launcher between starts.
 */
export async function buildLinuxInstallers(unpacked: string, version: string): Promise<void> {
  const release = dirname(unpacked);
  const name = `plugseal-${version}-linux-${process.arch}`;
  const file = join(release, `${name}.tar.gz`);
  const options = { file, cwd: unpacked, prefix: name, gzip: true, portable: true };
  await create(options, readdirSync(unpacked));
  console.log(`Wrote ${file}`);
  console.log(
    isOnPath("dpkg-deb")
      ? `Wrote ${buildDebianPackage(unpacked, version, release)}`
      : "For a .deb as well, install dpkg.",
  );
}
