import { giveSource } from "../../../../shared/common-hints.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { marketplaceEntry, sourceText } from "../../../../shared/origin.ts";
import type { ClaimedOrigin, Origin } from "../../../../shared/review.ts";
import type { Workspace } from "../../base/workspace.ts";
import { openFromSource, type Package } from "../../formats/package.ts";
import { parseGitHubLocator } from "../../sources/github/locator.ts";
import { latestPlace, reopen } from "../../sources/origins.ts";
import { Remotes } from "../../sources/remotes.ts";
import type { Access } from "../../sources/source.ts";

/** Reads what origins hold now. Each repository is resolved once, however many share it. */
export class Origins {
  readonly #access: Access;
  readonly #remotes: Remotes;

  constructor(access: Access) {
    this.#access = access;
    this.#remotes = new Remotes(access);
  }

  async latest(workspace: Workspace, origin: Origin, sourceId?: string): Promise<Package> {
    if (origin.type === "listing") {
      const { readGivenServer } = await import("../../delivery/inventory/given/read.ts");
      const request = { given: sourceText(origin), name: origin.server };
      return (await readGivenServer(workspace, this.#access, request)).content;
    }
    const { source, folder } = await reopen(latestPlace(origin), this.#remotes);
    return openFromSource(source, folder, { entry: marketplaceEntry(origin), sourceId });
  }

  /** What comes back is verified like any download. Only the claim to be its origin is not. */
  async latestClaimed(
    { repository, ref, path = "", entry }: ClaimedOrigin,
    sourceId?: string,
  ): Promise<Package> {
    const place = path === "" ? repository : `${repository}/${path}`;
    if (!/^[\w.-]+\/[\w.-]+$/.test(repository) || parseGitHubLocator(place) === undefined) {
      const message = `Its origin file names ${place}, which is not a place on GitHub.`;
      throw new Refusal("invalid-source", message, giveSource("Give it a source."));
    }
    const source = await this.#remotes.open({ type: "github", repository, ref, path });
    return openFromSource(source, "", { entry, sourceId });
  }
}
