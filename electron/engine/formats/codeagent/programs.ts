import { win32 } from "node:path";
import { isAbsolute } from "../paths.ts";

/**
 * - `wrapper` starts another program that its arguments name.
 * - `runner` fetches code from a registry.
 * - `interpreter` runs the script that it is given.
 */
type Role = "shell" | "wrapper" | "runner" | "interpreter";

const PROGRAMS: Record<Role, string> = {
  shell: `sh ash bash rbash git-bash dash zsh ksh mksh csh tcsh fish yash nu xonsh elvish
    cmd command powershell powershell_ise pwsh pwsh-preview wsl su cross-env-shell`,
  wrapper: `env cross-env sudo doas nohup nice time timeout setsid stdbuf xargs exec
    busybox toybox conhost`,
  runner: "npx npm pnpx pnpm yarn bunx uvx uv pipx docker podman",
  interpreter: "node nodejs deno bun tsx python py ruby perl php lua java dotnet",
};

const ROLES = new Map(
  Object.entries(PROGRAMS).flatMap(([role, names]) =>
    names.split(/\s+/).map((name) => [name, role as Role] as const),
  ),
);

/** `bash` for `/bin/bash`, `BASH.EXE` and `bash-5.2`. */
export function programName(word: string): string {
  const file = win32.basename(word).toLowerCase();
  return /^([a-z_-]*[a-z])[\d.-]*(?:exe|com|cmd|bat)?\.?$/.exec(file)?.[1] ?? file;
}

export function roleOf(word: string): Role | undefined {
  return ROLES.get(programName(word));
}

/** A command with no folder in it is looked up on the PATH instead. */
export function isRelativeCommand(command: string): boolean {
  return /[/\\:]/.test(command) && !isAbsolute(command);
}
