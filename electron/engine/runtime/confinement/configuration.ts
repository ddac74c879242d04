import type { Guarded, NamePatterns } from "../../base/confine/view.ts";
import { ANYWHERE, CLAUDE_RUNS, RUN_LATER } from "../tools/protected-names.ts";

/** Hooks keep plain state in this folder, so only a part of it is configuration. */
export const SHARED_FOLDER = ".claude";

/** In the syntax that JavaScript and Seatbelt share, which has no flag to ignore case. */
function patternOf(path: string): string {
  return path
    .replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`)
    .replaceAll(".", "[.]")
    .replaceAll("*", "[^/]*");
}

const PATHS = [...ANYWHERE, ...RUN_LATER].map(({ names }) => names.join("/"));

export const PATTERNS: NamePatterns = {
  closed: [
    ...[
      ...PATHS.filter((path) => path !== SHARED_FOLDER),
      ...CLAUDE_RUNS.map((name) => `${SHARED_FOLDER}/${name}`),
    ].map((path) => `/${patternOf(path)}(/|$)`),
    // With this file, git takes any folder for a repository, and obeys the `config` beside it.
    "/HEAD$",
  ],
  holders: [SHARED_FOLDER, ".config"].map((name) => `/${patternOf(name)}$`),
  // Packages come with their authors' configuration, and could not be installed without it.
  exempt: "/(node_modules|site-packages)/",
};

const IS_CONFIGURATION = new RegExp(PATTERNS.closed.join("|"));
const IS_HOLDER = new RegExp(PATTERNS.holders.join("|"));
const IN_PACKAGES = new RegExp(PATTERNS.exempt);

function holds(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** Tells which real paths a shell, git, an editor or an agent would run as configuration. */
export class Configuration {
  readonly #guarded: Guarded;
  /** Inner ones first. */
  readonly #folders: string[];

  constructor(guarded: Guarded) {
    this.#guarded = guarded;
    this.#folders = [...guarded.roots, ...guarded.own].sort((a, b) => b.length - a.length);
  }

  has(path: string): boolean {
    const root = this.#rootOf(path);
    if (root === undefined || root === path) {
      return false;
    }
    const [outsidePackages = ""] = path.slice(root.length).split(IN_PACKAGES);
    return (
      IS_CONFIGURATION.test(outsidePackages) ||
      this.#guarded.places.some((place) => holds(place, path) && !holds(place, root))
    );
  }

  /** Whether it is a folder of which only a part is configuration. */
  isHolder(path: string): boolean {
    return IS_HOLDER.test(path) && this.guardsBelow(path);
  }

  /** Whether a link or folder that is put here would decide what some configuration is. */
  leadsThrough(path: string): boolean {
    return (
      this.isHolder(path) ||
      this.#guarded.places.some((place) => holds(path, place) && this.has(place))
    );
  }

  /** Whether the user has opened a path in this folder, which may have to be made first. */
  holdsOpened(folder: string): boolean {
    return this.#folders.some((opened) => holds(folder, opened));
  }

  guardsBelow(folder: string): boolean {
    const root = this.#rootOf(folder);
    return root !== undefined && !IN_PACKAGES.test(`${folder.slice(root.length)}/`);
  }

  #rootOf(path: string): string | undefined {
    const folder = this.#folders.find((each) => holds(each, path));
    return folder !== undefined && this.#guarded.roots.includes(folder) ? folder : undefined;
  }
}
