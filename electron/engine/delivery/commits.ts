import { basename, dirname } from "node:path";
import { exists } from "../base/files/exists.ts";
import { isInside } from "../base/files/inside.ts";
import { findRepository, type Repository } from "../base/git-repository.ts";
import { compareText } from "../base/snapshot/snapshot.ts";
import type { Deliveries } from "../state/deliveries-schema.ts";
import { shownPath } from "./destinations.ts";
import { excludePattern, trackedIn, unignoredIn } from "./git.ts";
import type { WantedEntry } from "./plan-entries.ts";
import type { Survey } from "./survey.ts";

/** Keeps a project's deliveries out of commits, where a teammate's agent would load them unapproved. */
export class Commits {
  readonly #survey: Survey;
  readonly #repository: Repository | undefined;
  /** Undefined when git could not be asked. */
  readonly #tracked: ((path: string) => boolean) | undefined;

  constructor(survey: Survey, { copies }: Deliveries) {
    const { root, personal } = survey.workspace;
    const places = [...survey.places.values()]
      .flatMap(
        ({
          skills,
          pluginSkills,
          pluginTrees,
          commands,
          agents,
          packages,
          rules,
          hooks,
          overruling,
          mcpConfigs,
        }) => [
          skills,
          pluginSkills,
          pluginTrees,
          commands,
          agents,
          packages,
          rules,
          hooks,
          overruling?.file,
          ...mcpConfigs.map(({ file }) => file),
        ],
      )
      .concat([...new Set(copies.map(({ path }) => dirname(path)))])
      .flatMap((place) => (place === undefined ? [] : survey.destinations.follow(place).path))
      .filter((place) => isInside(root, place));
    this.#survey = survey;
    this.#repository = personal ? undefined : findRepository(root);
    this.#tracked = this.#repository ? trackedIn(this.#repository, places) : () => false;
  }

  /** Undefined when git could not be asked. */
  tracks(path: string): boolean | undefined {
    return this.#tracked?.(path);
  }

  isTracked(path: string): boolean {
    return this.tracks(path) ?? false;
  }

  mayBeTracked(path: string): boolean {
    return this.tracks(path) ?? exists(path);
  }

  /** By path, the line of a .gitignore that would let it into a commit all the same. */
  unignored(paths: string[]): Map<string, string> {
    const repository = this.#repository;
    const inside = paths.filter((path) => repository && isInside(repository.top, path));
    return repository ? unignoredIn(repository, inside) : new Map();
  }

  /**
   * The block in git's exclude file. Worktrees share that file, so each has its own block. A copy
   * that git tracks is in it too, for the `.env` that it may gain.
   */
  exclusion(copies: string[], configs: string[]): WantedEntry[] {
    const repository = this.#repository;
    const paths = [...new Set([...copies, ...configs.filter((file) => !this.isTracked(file))])];
    if (repository === undefined || paths.length === 0) {
      return [];
    }
    const { workspace, links } = this.#survey;
    const text = paths
      .map((path) => excludePattern(repository, path))
      .sort(compareText)
      .join("\n");
    const name = basename(workspace.stateFolder).slice(0, 12);
    const agents = links.map((link) => link.agent);
    const file = repository.excludeFile;
    return [
      {
        kind: "exclude",
        name: "deliveries",
        agents,
        entry: { file, type: "text-block", name, text, comment: "hash" },
      },
    ];
  }

  notes(configFiles: string[]): string[] {
    if (this.#tracked === undefined) {
      return [
        "Git could not be asked which files it tracks. Check `git status` before you commit.",
      ];
    }
    return [...new Set(configFiles)]
      .filter((file) => this.isTracked(file))
      .map((file) => shownPath(this.#survey.workspace, file))
      .map(
        (file) =>
          `Git tracks ${file}, and the agent has no other place for a project's plugin switches. They name no path, and do nothing for a teammate.`,
      );
  }
}
