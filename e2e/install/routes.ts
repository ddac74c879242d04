import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import spawn from "cross-spawn";
import { expect, REPOSITORY } from "../support/sandbox.ts";

export interface Installation {
  /** What a user types as `plugseal`. */
  cli: string;
  /** Starts the app, as a desktop launcher would. */
  app: [program: string, ...args: string[]];
  /** Plugseal's own files. */
  folder: string;
}

const IS_WINDOWS = process.platform === "win32";
const CLI_NAME = IS_WINDOWS ? "plugseal.cmd" : "plugseal";

const DESKTOP_LAYOUTS = {
  linux: { built: /^linux.*-unpacked$/, program: "plugseal-desktop", resources: "resources" },
  win32: { built: /^win.*-unpacked$/, program: "Plugseal.exe", resources: "resources" },
  darwin: {
    built: /^mac/,
    program: "Plugseal.app/Contents/MacOS/Plugseal",
    resources: "Plugseal.app/Contents/Resources",
  },
};

/** `npm run` has put the user's registry settings and cache into the environment. */
function npm(scratch: string, cwd: string, ...args: string[]): void {
  const env = {
    ...process.env,
    HOME: scratch,
    PLUGSEAL_HOME: join(scratch, ".plugseal"),
    npm_config_loglevel: "error",
    // Nothing is there, so an install that wants Electron's download fails.
    ELECTRON_MIRROR: `${pathToFileURL(scratch)}/`,
  };
  const { status, stdout, stderr } = spawn.sync("npm", args, { cwd, env, encoding: "utf8" });
  expect(status, `npm ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
}

function pack(scratch: string): string {
  npm(scratch, REPOSITORY, "pack", "--pack-destination", scratch);
  return join(scratch, readdirSync(scratch).find((name) => name.endsWith(".tgz"))!);
}

/** It gives the last commit, without what is uncommitted. */
function gitUrl(): string {
  return `git+${pathToFileURL(REPOSITORY)}`;
}

function installedByNpm(modules: string, bin: string): Installation {
  const folder = join(modules, "plugseal");
  const executables = { darwin: "Electron.app/Contents/MacOS/Electron", win32: "electron.exe" };
  const executable = executables[process.platform as keyof typeof executables] ?? "electron";
  const electron = join(process.env.ELECTRON_OVERRIDE_DIST_PATH!, executable);
  return { cli: join(bin, CLI_NAME), app: [electron, folder], folder };
}

function installLocally(scratch: string, source: string): Installation {
  const project = join(scratch, "my tools");
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  npm(scratch, project, "install", "--no-audit", "--no-fund", source);
  return installedByNpm(join(project, "node_modules"), join(project, "node_modules", ".bin"));
}

function installGlobally(scratch: string, ...words: string[]): Installation {
  const prefix = join(scratch, "my tools");
  npm(scratch, scratch, "install", "--global", "--prefix", prefix, ...words);
  return IS_WINDOWS
    ? installedByNpm(join(prefix, "node_modules"), prefix)
    : installedByNpm(join(prefix, "lib", "node_modules"), join(prefix, "bin"));
}

function installDesktop(scratch: string): Installation {
  npm(scratch, REPOSITORY, "run", "package");
  const layout = DESKTOP_LAYOUTS[process.platform as keyof typeof DESKTOP_LAYOUTS];
  const release = join(REPOSITORY, "release");
  const built = readdirSync(release).find((name) => layout.built.test(name))!;
  // Inside the checkout, it would find there whatever it lacks.
  const copy = join(scratch, "my apps");
  cpSync(join(release, built), copy, { recursive: true, verbatimSymlinks: true });
  const folder = join(copy, layout.resources);
  return { cli: join(folder, "bin", CLI_NAME), app: [join(copy, layout.program)], folder };
}

/** The .deb that `npm run package -- installers` wrote last. */
export function debianPackage(): string {
  const { version } = JSON.parse(readFileSync(join(REPOSITORY, "package.json"), "utf8"));
  const architecture = execFileSync("dpkg", ["--print-architecture"], { encoding: "utf8" }).trim();
  return join(REPOSITORY, "release", `plugseal-${version}-linux-${architecture}.deb`);
}

/** The real dpkg, on a folder in place of the system. */
export function dpkg(root: string, ...args: string[]): void {
  mkdirSync(join(root, "var/lib/dpkg"), { recursive: true });
  const place = [`--root=${root}`, `--log=${join(root, "dpkg.log")}`];
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` };
  const force = "--force-not-root,script-chrootless,depends";
  execFileSync("dpkg", [...place, force, ...args], { env, stdio: "pipe" });
}

function installDebian(scratch: string): Installation {
  npm(scratch, REPOSITORY, "run", "package", "--", "installers");
  const root = join(scratch, "my system");
  dpkg(root, "--install", debianPackage());
  const entry = readFileSync(join(root, "usr/share/applications/plugseal.desktop"), "utf8");
  return {
    cli: join(root, "usr/bin/plugseal"),
    app: [join(root, /^Exec=(.+)$/m.exec(entry)![1]!)],
    folder: join(root, "usr/lib/plugseal/resources"),
  };
}

/** Each installs into a scratch folder, under a name with a space. */
export const routes = {
  tarball: (scratch: string) => installLocally(scratch, pack(scratch)),
  "tarball-global": (scratch: string) => installGlobally(scratch, pack(scratch)),
  git: (scratch: string) => installLocally(scratch, gitUrl()),
  // Without the flag, npm links to a clone that it then deletes.
  "git-global": (scratch: string) => installGlobally(scratch, "--install-links", gitUrl()),
  desktop: installDesktop,
  deb: installDebian,
};

export type Route = keyof typeof routes;
