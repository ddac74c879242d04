import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { commandLine } from "../../shared/command-line.ts";
import { Refusal } from "../../shared/failure.ts";
import { installation } from "../engine/api/workspaces.ts";

const requireInstalled = createRequire(import.meta.url);

function electronPackage(): string {
  try {
    return dirname(requireInstalled.resolve("electron"));
  } catch {
    throw new Refusal(
      "app-unavailable",
      "The app needs the package electron, which was not installed with Plugseal.",
      "Install electron the way you installed Plugseal, such as: npm install --global electron",
    );
  }
}

/** Left to itself, the package would report on standard output, and fail with a stack trace. */
function downloadRuntime(folder: string): void {
  const installer = join(folder, "install.js");
  process.stderr.write("Downloading Electron, which the app runs on. This happens once.\n");
  if (spawnSync(process.execPath, [installer], { stdio: "ignore" }).status !== 0) {
    throw new Refusal(
      "app-unavailable",
      "Electron could not be downloaded. Every other command works without it.",
      `Check your connection, or name a mirror in ELECTRON_MIRROR. To see the cause, run: ${commandLine(["node", installer])}`,
    );
  }
}

function electronProgram(): string {
  if (process.versions.electron !== undefined) {
    return process.execPath;
  }
  const folder = electronPackage();
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH && !existsSync(join(folder, "dist"))) {
    downloadRuntime(folder);
  }
  // Under Node, the package exports the path of its program.
  return requireInstalled("electron");
}

/** The command that starts the app. After an install with npm, the first call downloads Electron. */
export function appCommand(): [program: string, ...args: string[]] {
  const { isPackaged, root } = installation();
  const app = isPackaged ? [] : [root];
  // Chromium refuses to run as root with its sandbox on.
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return [electronProgram(), ...app, ...asRoot];
}
