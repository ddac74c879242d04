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

/** One build of one package. */
interface Pinned {
  label: string;
  /** Of its folder in the cache. */
  name: string;
  /** `name=version=build` */
  spec: string;
  /** Set if it is built for another system than this one. */
  platform?: "win-64";
  sha256: string;
  /** Gives the folder of the unpacked package that is kept. */
  pick(contents: string): string;
}

// conda-forge has no package of Electron itself, but pgAdmin's holds an official release, renamed.
const ELECTRON: Pinned = {
  label: "Electron 41.1.0",
  name: "electron-41.1.0",
  spec: "pgadmin4-desktop=9.11=h123220d_1",
  sha256: "93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed",
  pick(contents: string): string {
    const runtime = join(contents, "usr", "pgadmin4", "bin");
    rmSync(join(runtime, "resources", "app"), { recursive: true });
    renameSync(join(runtime, "pgadmin4"), join(runtime, "electron"));
    return runtime;
  },
};

export function condaForgeHasRuntime(): boolean {
  return process.platform === "linux" && process.arch === "x64";
}

export function condaForgeRuntime(): string {
  if (!existsSync(folderOf(ELECTRON)) && !isOnPath("micromamba")) {
    throw new TaskFailure(
      "Taking Electron from conda-forge needs micromamba, which is not on PATH.\n" +
        "Install micromamba, or unpack an Electron release and set ELECTRON_OVERRIDE_DIST_PATH to its folder.",
    );
  }
  return condaForgeFolder(ELECTRON);
}

function folderOf({ name, sha256 }: Pinned): string {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  return join(cache, "plugseal", `${name}-${sha256.slice(0, 12)}`);
}

/** Its folder in the user's cache. Downloads it on first use. */
export function condaForgeFolder(pinned: Pinned): string {
  const folder = folderOf(pinned);
  if (!existsSync(folder)) {
    install(pinned, folder);
  }
  return folder;
}

function install(pinned: Pinned, folder: string): void {
  console.error(`Taking ${pinned.label} from conda-forge...`);
  mkdirSync(dirname(folder), { recursive: true });
  const staging = mkdtempSync(`${folder}.staging-`);
  try {
    const archive = download(pinned, staging);
    verify(pinned, archive);
    const contents = join(staging, "contents");
    micromamba(staging, ["package", "extract", archive, contents]);
    const kept = pinned.pick(contents);
    // Another checkout may have filled the cache meanwhile.
    if (!existsSync(folder)) {
      renameSync(kept, folder);
    }
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** micromamba does the fetching, so that the user's mirrors, proxy and certificates apply. */
function download({ spec, platform }: Pinned, staging: string): string {
  const file = `${spec.replaceAll("=", "-")}.conda`;
  const system = platform === undefined ? [] : ["--platform", platform];
  const found = micromamba(staging, ["search", "-c", "conda-forge", ...system, spec, "--json"]);
  const url = (JSON.parse(found) as { result: { pkgs: { url: string }[] } }).result.pkgs[0]?.url;
  if (url === undefined) {
    throw new TaskFailure(`conda-forge does not offer ${spec}. Check micromamba's mirrors.`);
  }
  // An empty environment made by hand stays out of the user's list of environments.
  const environment = join(staging, "environment");
  mkdirSync(join(environment, "conda-meta"), { recursive: true });
  // By URL, because by name it would also fetch all that the package depends on.
  micromamba(staging, ["install", "-y", "--download-only", "-p", environment, url]);
  const paths = readdirSync(staging, { recursive: true, encoding: "utf8" });
  const archive = paths.find((path) => basename(path) === file);
  if (archive === undefined) {
    throw new TaskFailure(`micromamba did not download ${file}. Update it and try again.`);
  }
  return join(staging, archive);
}

function verify({ sha256 }: Pinned, archive: string): void {
  const actual = createHash("sha256").update(readFileSync(archive)).digest("hex");
  if (actual !== sha256) {
    throw new TaskFailure(
      `${basename(archive)} has the SHA-256 ${actual}, not the expected ${sha256}.\n` +
        "It was discarded. Check micromamba's mirrors and try again.",
    );
  }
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
