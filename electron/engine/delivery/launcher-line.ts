import { Refusal } from "../../../shared/failure.ts";
import { encodeWord } from "../base/encoded-word.ts";
import { launcherPath, shellWord } from "./launcher.ts";

/** What Git's bash, cmd or PowerShell acts on between double quotes. None has the other's escape. */
const ACTIVE = /[`"“”„]|\$[^\s/\\]|%.*%/;

/** PowerShell hands cmd a word without its quotes, and a percent sign pairs with one in any word. */
const FOR_CMD = /[&^|<>%]/;

// Forward slashes and double quotes mean the same to all three.
function windowsWord(word: string): string {
  const slashed = word.replaceAll("\\", "/");
  return /^[\w:./-]+$/.test(slashed) ? slashed : `"${slashed}"`;
}

/** A line for Windows, where agents do not say which shell will read it. */
export function windowsLine(path: string, args: string[]): string {
  const active = ACTIVE.exec(path)?.[0];
  if (active !== undefined) {
    throw new Refusal(
      "unsafe-path",
      `An agent cannot start ${path}, because its shell would act on ${active}.`,
      "Move Plugseal's home to a folder without such signs, and name it in PLUGSEAL_HOME.",
    );
  }
  // PowerShell takes a line that starts with a quote for text, so the path's root stays outside.
  const rootLength = path.search(/[\\/]/) + 1;
  const program = windowsWord(path.slice(0, rootLength)) + windowsWord(path.slice(rootLength));
  const words = args.map((word) =>
    ACTIVE.test(word) || FOR_CMD.test(word) ? encodeWord(word) : windowsWord(word),
  );
  return [program, ...words].join(" ");
}

/** A call of the launcher, for a config that takes a shell string. */
export function launcherCommand(home: string, args: string[]): string {
  const path = launcherPath(home);
  return process.platform === "win32"
    ? windowsLine(path, args)
    : [path, ...args].map(shellWord).join(" ");
}
