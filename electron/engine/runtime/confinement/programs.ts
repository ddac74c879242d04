import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { realTarget } from "../../base/files/real-target.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { findProgram } from "../../base/process/find-program.ts";
import type { Command } from "../../base/process/tree.ts";

/** Where version managers keep programs, below the home folder. None holds a login. */
const TOOLCHAINS = `.asdf .bun/bin .bun/install/global .cargo/bin .deno/bin .dotnet/shared .fnm
  .linuxbrew .local/bin .local/lib .local/pipx .local/share/fnm .local/share/mise .local/share/pipx
  .local/share/pnpm .local/share/uv/python .local/share/uv/tools .nix-profile .nodenv
  .npm-global/bin .npm-global/lib .nvm .pyenv .rbenv .rustup .sdkman .tool-versions
  .volta .cache/puppeteer`.split(/\s+/);

/** Browsers lie here under a name and a build number, beside profiles that must stay closed. */
const BROWSERS = [".cache/ms-playwright", "Library/Caches/ms-playwright"];
const BROWSER_BUILD = /^[a-z_]+-\d+$/;

const LINK_FOLDERS = [".local/bin", "bin"];
const EXECUTABLE = 0o111;

export function namesIn(folder: string): string[] {
  return ifReachable(() => readdirSync(folder)) ?? [];
}

/** Installers put a link here, and keep the program in a folder of their own. */
function linkedPrograms(home: string): string[] {
  const links = LINK_FOLDERS.flatMap((folder) =>
    namesIn(join(home, folder)).map((name) => join(home, folder, name)),
  );
  return links.flatMap((link) => {
    const real = realTarget(link);
    const stats = real === link ? undefined : ifReachable(() => statSync(link));
    if (real === undefined || !stats?.isFile() || (stats.mode & EXECUTABLE) === 0) {
      return [];
    }
    // Any other folder may hold the program's login too.
    return basename(dirname(real)) === "bin" ? [...withLibraries(dirname(real)), link] : [link];
  });
}

export function toolchainsIn(home: string): string[] {
  const browsers = BROWSERS.flatMap((folder) =>
    namesIn(join(home, folder))
      .filter((name) => BROWSER_BUILD.test(name))
      .map((name) => join(folder, name)),
  );
  return [
    ...[...TOOLCHAINS, ...browsers].map((path) => join(home, path)).filter(existsSync),
    ...linkedPrograms(home),
  ];
}

/** A `bin` folder's programs load their code from the `lib` beside it. */
function withLibraries(folder: string): string[] {
  const beside = basename(folder) === "bin" ? ["lib", "pyvenv.cfg"] : [];
  return [folder, ...beside.map((name) => join(dirname(folder), name))];
}

/** The folders of the user's own programs. The code's PATH has no say, as its author can set it. */
export function programFolders(): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const runtime = dirname(realTarget(process.execPath) ?? process.execPath);
  return [...folders, runtime].flatMap(withLibraries);
}

/** The file that a command starts. */
export function programOf({ command, cwd, env }: Command): string | undefined {
  const isRelative = command.includes("/") && !isAbsolute(command);
  return findProgram(isRelative ? join(cwd, command) : command, { path: env.PATH });
}
