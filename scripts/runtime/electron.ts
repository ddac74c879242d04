import { spawnSync } from "node:child_process";
import { existsSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { ROOT } from "../paths.ts";
import { TaskFailure } from "../task-failure.ts";
import { condaForgeHasRuntime, condaForgeRuntime } from "./conda-forge.ts";

// Where the `electron` package looks for its runtime, and so where Playwright and the CLI do.
const PACKAGE = join(ROOT, "node_modules", "electron");
const RUNTIME = join(PACKAGE, "dist");
const PATH_FILE = join(PACKAGE, "path.txt");

const EXECUTABLES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "Electron.app/Contents/MacOS/Electron",
  win32: "electron.exe",
};
const EXECUTABLE = EXECUTABLES[process.platform] ?? "electron";

const OVERRIDE_HINT =
  "Unpack an Electron release and set ELECTRON_OVERRIDE_DIST_PATH to its folder.";

/** The path of an Electron executable, which is installed first if there is none. */
export function findElectron(): string {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) {
    return overridden(override);
  }
  const executable = join(RUNTIME, EXECUTABLE);
  if (wantsCondaForge()) {
    linkCondaForge();
  } else if (!existsSync(executable) || !existsSync(PATH_FILE)) {
    download();
  }
  return executable;
}

/** The unpacked release that holds the executable. */
export function findElectronFolder(): string {
  return findElectron().slice(0, -EXECUTABLE.length);
}

function overridden(folder: string): string {
  const executable = join(folder, EXECUTABLE);
  if (!isAbsolute(folder) || !existsSync(executable)) {
    throw new TaskFailure(
      `ELECTRON_OVERRIDE_DIST_PATH is "${folder}". Set it to the absolute path of a folder that holds ${EXECUTABLE}, or unset it.`,
    );
  }
  // Without this file the package assumes the Linux name on every system.
  writeFileSync(PATH_FILE, EXECUTABLE);
  return executable;
}

function wantsCondaForge(): boolean {
  const source = process.env.PLUGSEAL_ELECTRON_SOURCE;
  if (source && source !== "conda-forge") {
    throw new TaskFailure(`PLUGSEAL_ELECTRON_SOURCE is "${source}". Unset it or use conda-forge.`);
  }
  return source === "conda-forge";
}

function download(): void {
  console.error("Downloading Electron...");
  // A link to a cache that has since been emptied would be in the way.
  rmSync(RUNTIME, { recursive: true, force: true });
  const { status, stderr } = spawnSync(process.execPath, [join(PACKAGE, "install.js")], {
    encoding: "utf8",
    stdio: ["ignore", process.stderr, "pipe"],
  });
  if (status === 0) {
    return;
  }
  const cause = stderr.split("\n").find((line) => /^\w*Error\b/.test(line)) ?? stderr.trim();
  console.error(`The official download failed: ${cause}`);
  linkCondaForge();
}

function linkCondaForge(): void {
  if (!condaForgeHasRuntime()) {
    throw new TaskFailure(`conda-forge has Electron for Linux x64 only.\n${OVERRIDE_HINT}`);
  }
  const folder = condaForgeRuntime();
  if (!existsSync(RUNTIME) || realpathSync(RUNTIME) !== realpathSync(folder)) {
    rmSync(RUNTIME, { recursive: true, force: true });
    symlinkSync(folder, RUNTIME);
  }
  writeFileSync(PATH_FILE, EXECUTABLE);
}
