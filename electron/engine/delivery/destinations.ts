import { basename, dirname, join, relative, sep } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import { isInside } from "../base/files/inside.ts";
import { realTarget } from "../base/files/real-target.ts";
import { foldName } from "../base/snapshot/portable-name.ts";
import type { Workspace } from "../base/workspace.ts";
import { EXTENSIONS_FOLDER } from "../state/workspace/layout.ts";

export interface Destination {
  /** The real path, unless it is refused. */
  path: string;
  refusal?: Refusal;
}

/** Follows links to where a write would land, and says whether it may. One serves one plan. */
export class Destinations {
  readonly #workspace: Workspace;
  readonly #home: string;
  readonly #known = new Map<string, Destination>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#home = realTarget(workspace.home) ?? workspace.home;
  }

  /** A config file or an agent's folder, which may itself be a link. */
  follow(path: string): Destination {
    const destination = this.#known.get(path) ?? this.#judge(path);
    this.#known.set(path, destination);
    return destination;
  }

  /** A copy. A link in its own place is never followed. */
  copy(path: string): Destination {
    const folder = this.follow(dirname(path));
    return { ...folder, path: join(folder.path, basename(path)) };
  }

  #judge(path: string): Destination {
    const real = realTarget(path);
    const fault = real === undefined ? "is a circle of links" : this.#faultOf(real);
    if (real !== undefined && fault === undefined) {
      return { path: real };
    }
    const message = `${shownPath(this.#workspace, path)} ${fault}.`;
    const hint = "Replace the link with a real folder or file, or move one of the two.";
    return { path, refusal: new Refusal("unsafe-path", message, hint) };
  }

  #faultOf(real: string): string | undefined {
    const { root, personal } = this.#workspace;
    if (isInside(this.#home, real) || isInside(real, this.#home)) {
      return `overlaps Plugseal's home, ${this.#home}`;
    }
    const names = relative(root, real).split(sep).map(foldName);
    if (names.includes(EXTENSIONS_FOLDER) || isInside(real, root)) {
      return `overlaps ${EXTENSIONS_FOLDER}`;
    }
    if (names.includes(".git")) {
      return "leads into .git";
    }
    // Links in the home folder are the user's own. One in a project may have come with a clone.
    return personal || isInside(root, real) ? undefined : `leads out of the project, to ${real}`;
  }
}

export function shownPath({ root }: Workspace, path: string): string {
  return isInside(root, path) ? relative(root, path).replaceAll(sep, "/") : path;
}
