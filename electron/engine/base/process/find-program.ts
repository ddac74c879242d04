import { accessSync, constants, statSync } from "node:fs";
import { delimiter, extname, isAbsolute, join } from "node:path";

interface Search {
  endings?: string[];
  /** A value of PATH other than our own. */
  path?: string;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** What Windows adds to a name. Bare, `npx` is the shell script that lies beside `npx.cmd`. */
function systemEndings(command: string): string[] {
  if (process.platform !== "win32") {
    return [""];
  }
  const endings = (process.env.PATHEXT || ".EXE;.CMD").split(";");
  return extname(command) === "" ? endings : ["", ...endings];
}

/** A relative entry of PATH is skipped, since it would let a project supply the program. */
function searchFolders(path: string | undefined): string[] {
  return (path || "/usr/bin:/bin").split(delimiter).filter(isAbsolute);
}

/** The file that a command, given by name or absolute path, would start. Starts nothing. */
export function findProgram(
  command: string,
  { endings = systemEndings(command), path = process.env.PATH }: Search = {},
): string | undefined {
  const places = isAbsolute(command)
    ? [command]
    : searchFolders(path).map((folder) => join(folder, command));
  return places.flatMap((place) => endings.map((ending) => place + ending)).find(isProgram);
}
