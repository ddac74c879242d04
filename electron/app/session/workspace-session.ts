import { Refusal } from "../../../shared/failure.ts";
import type { Broken } from "../../engine/api/broken.ts";
import type { Context, Proposal } from "../../engine/api/decide.ts";
import type { Offer } from "../../engine/api/offers.ts";
import type { OpenReview } from "../../engine/api/review.ts";
import type { ServerTests } from "../../engine/api/server-tests.ts";
import type { Workspace } from "../../engine/api/workspaces.ts";
import type { Host } from "./host.ts";
import type { Network } from "./network.ts";
import { Previews } from "./previews.ts";
import { RecentReviews } from "./recent-reviews.ts";

/** What the window holds for one workspace. Its previews, runs and test servers end with it. */
export class WorkspaceSession {
  readonly workspace: Workspace;
  readonly host: Host;
  readonly network: Network;
  readonly imports = new Previews<{ shown: OpenReview; offer: Offer }>();
  readonly updates = new Previews<Proposal<"update"> & { isRollback: boolean }>();
  readonly newServers = new Previews<Proposal<"addServer">>();
  readonly adoptions = new Previews<Proposal<"adopt">>();
  readonly requirements = new Previews<Proposal<"requirements">>();
  /** The last of each, since a dropped folder must not end the scan that Discover shows. */
  readonly scans = new Map<"local" | "remote", { token: string; offers: Offer[] }>();
  /** Each run that is under way, with the plugin that it is of. */
  readonly runs = new Map<AbortController, string>();
  readonly reviews = new RecentReviews();
  lastBroken: Broken | undefined;
  serverTests: Promise<ServerTests> | undefined;
  signingIn: AbortController | undefined;

  constructor(workspace: Workspace, network: Network, host: Host) {
    this.workspace = workspace;
    this.network = network;
    this.host = host;
  }

  /** `onlyReads` is for a preview, whose failure refuses nothing. */
  context(onlyReads: boolean = false): Context {
    return { workspace: this.workspace, access: this.network.begin(), onlyReads };
  }

  /** The review on screen that has this digest. The page reads files from these alone. */
  shown(digest: string): OpenReview {
    const shownIn = ({ pending }: { pending: { shown: OpenReview }[] }): OpenReview[] =>
      pending.map((each) => each.shown);
    // Where two have the same bytes, what was opened last is on screen.
    const [last, ...earlier] = this.reviews.newestFirst;
    const open = [
      ...shownIn(this.updates),
      last,
      ...[this.imports, this.newServers].flatMap(shownIn),
      ...this.adoptions.pending.flatMap(({ offers }) => offers),
      ...this.requirements.pending.flatMap((each) => [...each.shown.values()]),
      ...earlier,
    ];
    const shown = open.find((each) => each?.review.digest === digest);
    if (shown === undefined) {
      throw new Refusal("preview-expired", "This review has been closed.", "Open it again.");
    }
    return shown;
  }

  async close(): Promise<void> {
    this.signingIn?.abort();
    for (const run of this.runs.keys()) {
      run.abort();
    }
    await (await this.serverTests)?.close();
  }
}
