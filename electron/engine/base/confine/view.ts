import { lstatSync, readlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { realTarget } from "../files/real-target.ts";
import { ifReachable } from "../files/system-error.ts";

/** `scratch` is empty and writable, and lasts as long as the process. */
export type Mode = "read" | "write" | "hidden" | "scratch";

export interface Rule {
  /** A real path. The rule holds for all below it that has no rule of its own. */
  path: string;
  mode: Mode;
  /** The folder that appears at `path`, in place of what is there. */
  standIn?: string;
}

/** Where the code can write, and yet must leave configuration alone. All paths are real. */
export interface Guarded {
  /** The project, and the paths that the user has opened. Only the names below one count. */
  roots: string[];
  /** The code's own folders. */
  own: string[];
  /** What is closed whatever its name, such as where a link leads. It need not exist. */
  places: string[];
}

/** Regular expressions for the end of a path below a root. */
export interface NamePatterns {
  closed: string[];
  /** Folders that can be made, but not put in place with whatever they hold. */
  holders: string[];
  /** Matches within a path, after which no name counts. */
  exempt: string;
}

const MAX_LINKS = 40;

/** The file system as confined code sees it. Whatever has no rule can be read, and not changed. */
export class View {
  guarded: Guarded = { roots: [], own: [], places: [] };
  readonly #rules = new Map<string, Rule>();
  readonly #links = new Map<string, string>();

  /** Replaces an earlier rule for the same place. One for a place that is not there is dropped. */
  set(path: string, mode: Mode): void {
    const real = realTarget(path);
    if (real !== undefined && ifReachable(() => lstatSync(real)) !== undefined) {
      this.#rules.set(real, { path: real, mode });
      if (mode !== "hidden") {
        this.keepLinksTo(path);
      }
    }
  }

  substitute(path: string, standIn: string, mode: "read" | "write" = "write"): void {
    this.#rules.set(path, { path, mode, standIn });
  }

  ruleAt(real: string): Rule {
    const rule = this.#rules.get(real);
    if (rule !== undefined) {
      return rule;
    }
    return dirname(real) === real ? { path: real, mode: "read" } : this.ruleAt(dirname(real));
  }

  /** Whether the code sees what is really there. */
  shows(real: string): boolean {
    const { mode, standIn } = this.ruleAt(real);
    return (mode === "read" || mode === "write") && standIn === undefined;
  }

  canChange(real: string): boolean {
    return this.shows(real) && this.ruleAt(real).mode === "write";
  }

  /** Outer places first. */
  rules(): Rule[] {
    return [...this.#rules.values()].sort((a, b) => a.path.length - b.path.length);
  }

  /** The links that lead to what is shown, but lie where nothing is. */
  links(): [path: string, target: string][] {
    return [...this.#links].filter(([path]) => !this.shows(path));
  }

  /** Where a path is on disk, if it lies in a stand-in. */
  behind(path: string): string | undefined {
    const { path: folder, standIn } = this.ruleAt(dirname(path));
    return standIn && join(standIn, path.slice(folder.length));
  }

  /** So that this spelling of a path leads where it does outside. */
  keepLinksTo(path: string, left: number = MAX_LINKS): void {
    for (let step = path; left > 0 && dirname(step) !== step; step = dirname(step)) {
      if (ifReachable(() => lstatSync(step))?.isSymbolicLink()) {
        const folder = realTarget(dirname(step)) ?? dirname(step);
        const link = join(folder, step.slice(dirname(step).length));
        const target = resolve(folder, readlinkSync(step));
        if (!this.#links.has(link)) {
          this.#links.set(link, target);
          this.keepLinksTo(target, left - 1);
        }
      }
    }
  }
}
