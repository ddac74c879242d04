import { homedir } from "node:os";
import { delimiter, isAbsolute } from "node:path";

const PATIENCE_MS = 10_000;

// Start-up files print things of their own. This line means the same to sh, zsh and fish.
const PRINT_PATH = "echo plugseal-path; /usr/bin/printenv PATH";
const PRINTED_PATH = /plugseal-path\n(.*)\n/;

/** Empty when the shell fails or waits for an answer. */
async function askShell(shell: string): Promise<string> {
  const { startProcess } = await import("./tree.ts");
  // Version managers set themselves up only in an interactive shell.
  const { child, stop } = startProcess(shell, ["-i", "-l", "-c", PRINT_PATH], {
    cwd: homedir(),
    env: { ...process.env } as Record<string, string>,
  });
  const timer = setTimeout(stop, PATIENCE_MS);
  child.stdin.end();
  child.stderr.resume();
  return new Promise<string>((resolve) => {
    let printed = "";
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      printed += chunk;
      const [, path] = PRINTED_PATH.exec(printed) ?? [];
      if (path !== undefined) {
        resolve(path);
      }
    });
    child.on("error", () => resolve("")).on("close", () => resolve(""));
  }).finally(() => clearTimeout(timer));
}

/**
 * Finder and desktop launchers give an app a bare PATH, without `npx`, `uvx` or the agents. This
 * puts the folders of the user's shell before it. An app started from a terminal has them already.
 */
export async function adoptLoginPath(): Promise<void> {
  const { SHELL, TERM, PATH = "" } = process.env;
  const isFromTerminal = TERM !== undefined && !["dumb", "linux"].includes(TERM);
  if (process.platform === "win32" || !SHELL || isFromTerminal) {
    return;
  }
  const folders = [await askShell(SHELL), PATH].flatMap((path) => path.split(delimiter));
  process.env.PATH = [...new Set(folders.filter(isAbsolute))].join(delimiter);
}
