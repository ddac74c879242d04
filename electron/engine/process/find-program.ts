import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** What Windows adds to a command's name when it looks for the program. */
function systemEndings(): string[] {
  const { PATHEXT = ".EXE;.CMD" } = process.env;
  return process.platform === "win32" ? ["", ...PATHEXT.split(delimiter)] : [""];
}

/** A relative entry of PATH is skipped, since it would let a project supply the program. */
function searchFolders(): string[] {
  return (process.env.PATH || "/usr/bin:/bin").split(delimiter).filter(isAbsolute);
}

/** The file that a command, given by name or absolute path, would start. Starts nothing. */
export function findProgram(command: string, endings = systemEndings()): string | undefined {
  const places = isAbsolute(command)
    ? [command]
    : searchFolders().map((folder) => join(folder, command));
  return places.flatMap((place) => endings.map((ending) => place + ending)).find(isProgram);
}
