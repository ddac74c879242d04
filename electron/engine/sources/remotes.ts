import type { PinnedDependency } from "../../../shared/review.ts";
import { subtree } from "../base/snapshot/tree.ts";
import type { GitPlace } from "./git/source.ts";
import { checkedUrl } from "./git/url.ts";
import {
  type GitHubOrigins,
  type KnownOrigin,
  openGitHub,
  openGitHubOrigins,
} from "./github/source.ts";
import type { Registry } from "./npm/registry.ts";
import type { NpmPlace } from "./npm/source.ts";
import type { Access, Source } from "./source.ts";
import type { Spec } from "./spec.ts";

/** Pinned if it has a commit or a version, and otherwise wherever its ref or range now leads. */
export type RemotePlace = { dependencies?: PinnedDependency[] } & (
  | ({ type: "github" } & KnownOrigin)
  | ({ type: "git" } & GitPlace)
  | ({ type: "npm" } & NpmPlace)
);

/** Opens GitHub, npm and git sources for one round of work, over the same connections. */
export class Remotes {
  readonly #access: Access;
  #gitHub: GitHubOrigins | undefined;
  #registry: Registry | undefined;

  constructor(access: Access) {
    this.#access = access;
  }

  async open(place: RemotePlace): Promise<Source> {
    return this.#withDependencies(await this.#openPlace(place), place.dependencies);
  }

  /** `ref` replaces the spec's own ref or version. */
  async openSpec(spec: Spec, ref: string | undefined): Promise<Source> {
    const given = ref?.trim() || undefined;
    switch (spec.type) {
      case "github":
        return this.#withDependencies(
          await openGitHub(spec.locator, this.#access, given ?? spec.ref),
        );
      case "git":
        return this.open({ ...spec, ref: given ?? spec.ref });
      case "npm":
        return this.open({ ...spec, wanted: given ?? spec.wanted });
    }
  }

  async #openPlace(place: RemotePlace): Promise<Source> {
    switch (place.type) {
      case "github":
        this.#gitHub ??= openGitHubOrigins(this.#access);
        return this.#gitHub.open(place);
      case "git": {
        const { openGit } = await import("./git/source.ts");
        this.#access.assertMayFetch({ type: "git", url: checkedUrl(place.url) });
        return openGit(place, this.#access);
      }
      case "npm": {
        const { openNpm } = await import("./npm/source.ts");
        const registry = await this.#openRegistry();
        this.#access.assertMayFetch({ type: "npm", ...registry.named(place.name) });
        return openNpm(place, registry);
      }
    }
  }

  async #openRegistry(): Promise<Registry> {
    const { Registry } = await import("./npm/registry.ts");
    this.#registry ??= new Registry(this.#access);
    return this.#registry;
  }

  #withDependencies(source: Source, pins?: PinnedDependency[]): Source {
    return {
      ...source,
      dependenciesOf: async (folder, request = {}) => {
        const { fetchDependencies } = await import("./npm/dependencies.ts");
        const registry = await this.#openRegistry();
        return fetchDependencies(subtree(source.tree, folder), registry, { ...request, pins });
      },
    };
  }
}
