import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { realTarget } from "../../base/files/real-target.ts";
import type { Place } from "../tools/protected-places.ts";
import { ifText } from "../tools/text-file.ts";

const SETTING = /^\s*(?:\[[^\]\n]*\]\s*)?(hookspath|path)\s*=\s*(?:"([^"\n]*)"|([^#;\n]*))/gim;

function textAt(path: string): string {
  return ifText(realTarget(path) ?? path)?.text.replaceAll("\r", "") ?? "";
}

/** The hooks folder and the included files that a file of git's settings names. */
function namedIn(file: string, checkout: string, seen: Set<string> = new Set()): string[] {
  seen.add(realTarget(file) ?? file);
  return [...textAt(file).matchAll(SETTING)].flatMap(([, key = "", quoted, plain = ""]) => {
    const value = (quoted ?? plain.trim()).replace(/^~(?=\/)/, homedir);
    if (key.toLowerCase() === "hookspath") {
      return [resolve(checkout, value)];
    }
    const included = resolve(dirname(file), value);
    return seen.has(realTarget(included) ?? included)
      ? []
      : [included, ...namedIn(included, checkout, seen)];
  });
}

/** What git runs or obeys for the repositories among `places`, outside their own folders. */
export function gitPlaces(places: Place[]): string[] {
  const settings = process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
  const users = [join(homedir(), ".gitconfig"), join(settings, "git/config")];
  const repositories = places.filter(({ knownAs }) => basename(knownAs) === ".git");
  return repositories.flatMap(({ knownAs, real }) => {
    // A worktree shares most of its folder with the main checkout.
    const common = resolve(real, textAt(join(real, "commondir")).trim());
    const files = [...users, join(common, "config"), join(real, "config.worktree")];
    const named = files.flatMap((file) => namedIn(file, dirname(knownAs)));
    return [common, ...named.filter((path) => path !== dirname(knownAs))];
  });
}
