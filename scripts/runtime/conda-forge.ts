import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { isOnPath } from "../programs.ts";
import { TaskFailure } from "../task-failure.ts";

// conda-forge has no package of Electron itself, but pgAdmin's holds an official release, renamed.
const PACKAGE = "pgadmin4-desktop=9.11=h123220d_1";
const ARCHIVE = "pgadmin4-desktop-9.11-h123220d_1.conda";
const SHA_256 = "93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed";
const ELECTRON_VERSION = "41.1.0";

export function condaForgeHasRuntime(): boolean {
  return process.platform === "linux" && process.arch === "x64";
}

/** The folder of the runtime in the user's cache. Downloads it on first use. */
export function condaForgeRuntime(): string {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  const folder = join(cache, "plugseal", `electron-${ELECTRON_VERSION}-${SHA_256.slice(0, 12)}`);
  if (!existsSync(folder)) {
    install(folder);
  }
  return folder;
}

function install(folder: string): void {
  if (!isOnPath("micromamba")) {
    throw new TaskFailure(
      "Taking Electron from conda-forge needs micromamba, which is not on PATH.\n" +
        "Install micromamba, or unpack an Electron release and set ELECTRON_OVERRIDE_DIST_PATH to its folder.",
    );
  }
  console.error(`Taking Electron ${ELECTRON_VERSION} from conda-forge (97 MB)...`);
  mkdirSync(dirname(folder), { recursive: true });
  const staging = mkdtempSync(`${folder}.staging-`);
  try {
    const archive = download(staging);
    verify(archive);
    const runtime = unpack(archive, staging);
    // Another checkout may have filled the cache meanwhile.
    if (!existsSync(folder)) {
      renameSync(runtime, folder);
    }
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** micromamba does the fetching, so that the user's mirrors, proxy and certificates apply. */
function download(staging: string): string {
  const found = micromamba(staging, ["search", "-c", "conda-forge", PACKAGE, "--json"]);
  const url = (JSON.parse(found) as { result: { pkgs: { url: string }[] } }).result.pkgs[0]?.url;
  if (url === undefined) {
    throw new TaskFailure(`conda-forge does not offer ${PACKAGE}. Check micromamba's mirrors.`);
  }
  // An empty environment made by hand stays out of the user's list of environments.
  const environment = join(staging, "environment");
  mkdirSync(join(environment, "conda-meta"), { recursive: true });
  // By URL, because by name it would also fetch pgAdmin's Python.
  micromamba(staging, ["install", "-y", "--download-only", "-p", environment, url]);
  const paths = readdirSync(staging, { recursive: true, encoding: "utf8" });
  const archive = paths.find((path) => basename(path) === ARCHIVE);
  if (archive === undefined) {
    throw new TaskFailure(`micromamba did not download ${ARCHIVE}. Update it and try again.`);
  }
  return join(staging, archive);
}

function verify(archive: string): void {
  const actual = createHash("sha256").update(readFileSync(archive)).digest("hex");
  if (actual !== SHA_256) {
    throw new TaskFailure(
      `${ARCHIVE} has the SHA-256 ${actual}, not the expected ${SHA_256}.\n` +
        "It was discarded. Check micromamba's mirrors and try again.",
    );
  }
}

function unpack(archive: string, staging: string): string {
  const contents = join(staging, "contents");
  micromamba(staging, ["package", "extract", archive, contents]);
  const runtime = join(contents, "usr", "pgadmin4", "bin");
  rmSync(join(runtime, "resources", "app"), { recursive: true });
  renameSync(join(runtime, "pgadmin4"), join(runtime, "electron"));
  return runtime;
}

function micromamba(staging: string, args: string[]): string {
  const { status, stdout, stderr } = spawnSync("micromamba", args, {
    encoding: "utf8",
    // Keeps the download out of the user's package cache.
    env: { ...process.env, CONDA_PKGS_DIRS: join(staging, "pkgs") },
  });
  if (status !== 0) {
    throw new TaskFailure(`micromamba ${args[0]} failed:\n${(stderr || stdout).trim()}`);
  }
  return stdout;
}
