import { giveSource } from "../../../../shared/common-hints.ts";
import { Refusal } from "../../../../shared/failure.ts";
import {
  askedOrigin,
  describeOrigin,
  isSameHome,
  listedByOf,
  marketplaceEntry,
  sourceText,
} from "../../../../shared/origin.ts";
import type { ClaimedOrigin, Origin } from "../../../../shared/review.ts";
import type { Workspace } from "../../base/workspace.ts";
import { openNamed } from "../../formats/open-candidate.ts";
import type { Package } from "../../formats/package.ts";
import { parseGitHubLocator } from "../../sources/github/locator.ts";
import { latestPlace, reopen } from "../../sources/origins.ts";
import { Remotes } from "../../sources/remotes.ts";
import type { Access } from "../../sources/source.ts";

/** A marketplace chooses the version. Only a person may choose another author. */
function listedElsewhere(entry: string, now: Origin): Refusal {
  return new Refusal(
    "origin-moved",
    `The entry ${entry} no longer leads to where this came from. It leads to ${describeOrigin(now)}.`,
    giveSource("Find out why. To follow it, give the marketplace as the source, with that entry."),
  );
}

/** Reads what origins hold now. Each repository is resolved once, however many share it. */
export class Origins {
  readonly #access: Access;
  readonly #remotes: Remotes;

  constructor(access: Access) {
    this.#access = access;
    this.#remotes = new Remotes(access);
  }

  async latest(workspace: Workspace, origin: Origin, sourceId?: string): Promise<Package> {
    const asked = askedOrigin(origin);
    if (asked.type === "listing") {
      const { readGivenServer } = await import("../../delivery/inventory/given/read.ts");
      const request = { given: sourceText(asked), name: asked.server };
      return (await readGivenServer(workspace, this.#access, request)).content;
    }
    const { source, folder } = await reopen(latestPlace(asked), this.#remotes);
    const options = { entry: marketplaceEntry(origin), file: listedByOf(origin)?.file, sourceId };
    const latest = await openNamed(source, folder, this.#access, options);
    if (options.entry !== undefined && latest.origin && !isSameHome(latest.origin, origin)) {
      throw listedElsewhere(options.entry, latest.origin);
    }
    return latest;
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
    return openNamed(source, "", this.#access, { entry, sourceId });
  }
}
