import { execFileSync } from "node:child_process";
import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../paths.ts";

const APP = "usr/lib/plugseal";

/** Each path in the package, and its source in the repository. */
const FILES: Record<string, string> = {
  "DEBIAN/postinst": "packaging/debian/postinst",
  "DEBIAN/postrm": "packaging/debian/postrm",
  "DEBIAN/triggers": "packaging/debian/triggers",
  "usr/share/applications/plugseal.desktop": "packaging/debian/plugseal.desktop",
  "usr/share/doc/plugseal/changelog": "CHANGELOG.md",
  "usr/share/doc/plugseal/copyright": "LICENSE",
  "usr/share/icons/hicolor/scalable/apps/plugseal.svg": "packaging/icon.svg",
  "usr/share/lintian/overrides/plugseal": "packaging/debian/lintian-overrides",
  "usr/share/plugseal/apparmor-profile": "packaging/debian/apparmor-profile",
};

function run(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, encoding: "utf8" }).trim();
}

function layOut(unpacked: string, tree: string): void {
  cpSync(unpacked, join(tree, APP), { recursive: true, verbatimSymlinks: true });
  for (const [path, source] of Object.entries(FILES)) {
    cpSync(join(ROOT, source), join(tree, path));
  }
  run(tree, "gzip", "-9n", "usr/share/doc/plugseal/changelog");
  mkdirSync(join(tree, "usr/bin"));
  symlinkSync("../lib/plugseal/resources/bin/plugseal", join(tree, "usr/bin/plugseal"));
}

function writeControl(tree: string, version: string, architecture: string): void {
  const fields = [
    // To dpkg, only a tilde puts a prerelease before its release.
    `Version: ${version.replace("-", "~")}`,
    `Architecture: ${architecture}`,
    `Installed-Size: ${Number.parseInt(run(tree, "du", "-sk", "--apparent-size", "usr"), 10)}`,
  ];
  const fixed = readFileSync(join(ROOT, "packaging/debian/control"), "utf8");
  writeFileSync(join(tree, "DEBIAN/control"), `${fixed}${fields.join("\n")}\n`);
  const sums = run(tree, "find", "usr", "-type", "f", "-exec", "md5sum", "{}", "+");
  writeFileSync(join(tree, "DEBIAN/md5sums"), `${sums}\n`);
}

/** Every user has to read it, whatever the umask of the one who builds it. */
function setModes(tree: string): void {
  run(tree, "chmod", "-R", "u=rwX,go=rX", ".");
  run(tree, "chmod", "755", "DEBIAN/postinst", "DEBIAN/postrm");
  const libraries = ["-type", "f", "-regex", String.raw`.*\.\(node\|so[.0-9]*\)`];
  run(tree, "find", APP, ...libraries, "-exec", "chmod", "644", "{}", "+");
  // Chromium's sandbox starts through it where the system has no user namespaces.
  chmodSync(join(tree, APP, "chrome-sandbox"), 0o4755);
}

/** Makes a .deb of the unpacked desktop build, in `folder`, and returns its path. */
export function buildDebianPackage(unpacked: string, version: string, folder: string): string {
  const architecture = run(ROOT, "dpkg", "--print-architecture");
  const file = join(folder, `plugseal-${version}-linux-${architecture}.deb`);
  const scratch = mkdtempSync(join(tmpdir(), "plugseal-deb-"));
  const tree = join(scratch, "tree");
  try {
    layOut(unpacked, tree);
    writeControl(tree, version, architecture);
    setModes(tree);
    run(ROOT, "dpkg-deb", "--root-owner-group", "-Zxz", "-z1", "--build", tree, file);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return file;
}
