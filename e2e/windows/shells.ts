import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Output } from "../../scripts/agents/machine.ts";
import { powershellFolder } from "../../scripts/runtime/powershell.ts";
import { expect, type Windows } from "./windows.ts";

export type Shell = (
  windows: Windows,
  line: string,
  input: string,
  env?: Record<string, string>,
) => Promise<Output>;

const cmd: Shell = (windows, line, input, env) => windows.run(line, { input, env });

/**
 * PowerShell runs on Linux, with a drive `C:` on which a script lies in the launcher's place. The
 * line runs twice. First the script records the words that PowerShell made of it, and the real
 * launcher is run with those. Then the script gives PowerShell that answer.
 */
const powershell: Shell = async (windows, line, input, env) => {
  const folder = windows.outside("powershell");
  const standIn = join(folder, ...windows.launcher.split("\\").slice(1));
  mkdirSync(dirname(standIn), { recursive: true });

  function runWith(script: string): Output {
    writeFileSync(standIn, `#!/bin/sh\n${script}\n`);
    chmodSync(standIn, 0o755);
    const drive = "$null = New-PSDrive C FileSystem $env:HOME";
    const flags = ["-NoProfile", "-NonInteractive", "-Command", `${drive}; ${line}`];
    const command = [join(powershellFolder(), "pwsh"), ...flags];
    const [program, ...args] = windows.system.namespace.enter(command);
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd: folder,
      env: { PATH: process.env.PATH, HOME: folder, DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1" },
      input,
      encoding: "utf8",
    });
    return { code: status, stdout, stderr };
  }

  const heard = runWith(`printf '%s\\n' "$@"; cat`);
  expect(heard.code, heard.stderr).toBe(0);
  const words = heard.stdout.split("\n");
  const passedOn = words.pop();
  // On Windows, PowerShell quotes a batch file's argument only if it holds a space.
  const call = [windows.launcher, ...words]
    .map((word) => (/\s/.test(word) ? `"${word}"` : word))
    .join(" ");
  const { code, stdout, stderr } = await windows.run(call, { input: passedOn, env });
  windows.write("powershell", { stdout, stderr });
  return runWith(`cat stdout; cat stderr >&2; exit ${code}`);
};

export const SHELLS = { cmd, PowerShell: powershell };
