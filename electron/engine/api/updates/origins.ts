import { Refusal } from "../../../../shared/failure.ts";
import type { ClaimedOrigin, Origin } from "../../../../shared/review.ts";
import { openFromSource, type Package } from "../../formats/package.ts";
import { openBundled } from "../../sources/bundled.ts";
import { parseGitHubLocator } from "../../sources/github/locator.ts";
import { openPath } from "../../sources/open.ts";
import { Remotes } from "../../sources/remotes.ts";
import type { Access } from "../../sources/source.ts";

/** Reads what origins hold now. Each repository is resolved once, however many share it. */
export class Origins {
  readonly #remotes: Remotes;

  constructor(access: Access) {
    this.#remotes = new Remotes(access);
  }

  async latest(origin: Origin, sourceId?: string): Promise<Package> {
    switch (origin.type) {
      case "bundled":
        return openFromSource(openBundled(origin.id), "");
      case "path":
        return openFromSource(await openPath(origin.path), "", { entry: origin.entry, sourceId });
      case "zip":
        return openFromSource(await openPath(origin.path), origin.folder, {
          entry: origin.entry,
          sourceId,
        });
      case "github":
      case "git": {
        const { commit: _commit, dependencies: _pins, entry, ...moving } = origin;
        return openFromSource(await this.#remotes.open(moving), "", { entry, sourceId });
      }
      case "npm": {
        const { type, name, wanted, path, entry } = origin;
        return openFromSource(await this.#remotes.open({ type, name, wanted, path }), "", {
          entry,
          sourceId,
        });
      }
    }
  }

  /** What comes back is verified like any download. Only the claim to be its origin is not. */
  async latestClaimed(
    { repository, ref, path = "", entry }: ClaimedOrigin,
    sourceId?: string,
  ): Promise<Package> {
    const place = path === "" ? repository : `${repository}/${path}`;
    if (!/^[\w.-]+\/[\w.-]+$/.test(repository) || parseGitHubLocator(place) === undefined) {
      const message = `Its origin file names ${place}, which is not a place on GitHub.`;
      throw new Refusal(
        "invalid-source",
        message,
        "Give it a source with `plugseal update --source`.",
      );
    }
    const source = await this.#remotes.open({ type: "github", repository, ref, path });
    return openFromSource(source, "", { entry, sourceId });
  }
}
