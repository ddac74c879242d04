import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Namespace } from "../agents/namespace.ts";
import { TaskFailure } from "../task-failure.ts";
import { condaForgeFolder } from "./conda-forge.ts";

/** Node 24 does not start in Wine 8. */
const NODE = {
  label: "Node 22.22.2 for Windows",
  name: "node-win-22.22.2",
  spec: "nodejs=22.22.2=h80d1838_0",
  platform: "win-64" as const,
  sha256: "cfc634e30f0a8346eff67d9f49590c41d906907bb0cf34b8ef92a28b65c7c72a",
  pick: (contents: string): string => contents,
};

/**
 * Wine 8 fails a connection that has asked for keep-alive. Its hidden consoles have no title, and
 * Node aborts on reading an empty one.
 */
const MENDS = `require("node:net").Socket.prototype.setKeepAlive = function () { return this; };
process.title = "node";
`;

export interface Wine {
  /** Where `C:` is on this system. */
  drive: string;
  /** Leads `wine` to this Windows. */
  env: Record<string, string | undefined>;
}

export function windowsNodeFolder(): string {
  return condaForgeFolder(NODE);
}

/** Makes a Windows with Node in an empty folder. It runs until the namespace is closed. */
export function startWine(folder: string, namespace: Namespace): Wine {
  const env = {
    PATH: process.env.PATH,
    HOME: join(folder, "home"),
    TMPDIR: join(folder, "tmp"),
    USER: "tester",
    LC_ALL: "C.UTF-8",
    WINEPREFIX: join(folder, "prefix"),
    WINEPATH: "C:\\Program Files\\nodejs",
    WINEDEBUG: "-all",
    // No download of .NET or a browser, no entry in the desktop's menu, and no debugger's window.
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
  };
  for (const path of [env.HOME, env.TMPDIR, env.WINEPREFIX]) {
    mkdirSync(path);
  }
  for (const command of ["wineserver --persistent", "wine winecfg -v win10"]) {
    const [program, ...args] = namespace.enter(command.split(" "));
    // Wine's server would keep a pipe open.
    if (spawnSync(program, args, { env, stdio: "ignore" }).status !== 0) {
      throw new TaskFailure(`Wine could not be set up. To see why, run: ${command}`);
    }
  }
  const drive = join(env.WINEPREFIX, "drive_c");
  cpSync(windowsNodeFolder(), join(drive, "Program Files", "nodejs"), { recursive: true });
  writeFileSync(join(drive, "mends.cjs"), MENDS);
  return { drive, env: { ...env, NODE_OPTIONS: "--require=C:/mends.cjs" } };
}
