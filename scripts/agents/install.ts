import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { runProgram } from "../programs.ts";
import { TaskFailure } from "../task-failure.ts";

interface Client {
  id: string;
  packageName: string;
  version: string;
}

/** The client's `node_modules` in the user's cache. Installs it on first use. */
export async function installClient({ id, packageName, version }: Client): Promise<string> {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  const folder = join(cache, "plugseal", "agents", `${id}-${version}`);
  if (!existsSync(folder)) {
    await install(`${packageName}@${version}`, folder);
  }
  return join(folder, "node_modules");
}

async function install(pinned: string, folder: string): Promise<void> {
  console.error(`Installing ${pinned} into ${folder}...`);
  mkdirSync(dirname(folder), { recursive: true });
  const staging = mkdtempSync(`${folder}.staging-`);
  try {
    writeFileSync(join(staging, "package.json"), "{}\n");
    const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    const status = await runProgram(["npm", "install", "--prefix", staging, ...flags, pinned]);
    if (status !== 0) {
      throw new TaskFailure(`npm could not install ${pinned}. Check its registry and try again.`);
    }
    // Another checkout may have filled the cache meanwhile.
    if (!existsSync(folder)) {
      renameSync(staging, folder);
    }
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
