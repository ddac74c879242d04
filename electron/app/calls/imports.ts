import { randomUUID } from "node:crypto";
import type { Scan } from "../../../shared/discovery.ts";
import { Refusal } from "../../../shared/failure.ts";
import type { Opened, Preview } from "../../../shared/ipc-results.ts";
import { readCatalogue } from "../../engine/api/catalogue/catalogue.ts";
import { commit, journalled, propose, type Yes } from "../../engine/api/decide.ts";
import { search, searchServers } from "../../engine/api/discover.ts";
import {
  bundledOffer,
  declaredOffer,
  type Listing,
  listRemote,
  type Offer,
  offerAt,
  reviewOffer,
} from "../../engine/api/offers.ts";
import type { OpenReview } from "../../engine/api/review.ts";
import type { WorkspaceSession } from "../session/workspace-session.ts";
import type { Handlers } from "./handlers.ts";

function scanned(here: WorkspaceSession, { isRemote, offers, ...listing }: Listing): Scan {
  const token = randomUUID();
  here.scans.set(isRemote ? "remote" : "local", { token, offers });
  return { token, ...listing };
}

async function preview(here: WorkspaceSession, offer: Offer): Promise<Preview> {
  const { shown, ...facts } = await reviewOffer(here.context(), offer);
  return { ...here.imports.issue({ shown, offer }), review: shown.review, ...facts };
}

function redeemed({ workspace, imports }: WorkspaceSession, token: string): Promise<OpenReview> {
  return journalled(workspace, "import", async () => imports.redeem(token).shown);
}

export async function previewPath(here: WorkspaceSession, path: string): Promise<Opened> {
  const found = await offerAt(path);
  return "offers" in found
    ? { type: "scan", scan: scanned(here, found) }
    : { type: "preview", preview: await preview(here, found) };
}

/** The way into a workspace: scan, preview, import. */
export const importCalls = {
  getCatalogue: () => readCatalogue(),
  searchGitHub: ({ network }, { query }) => search(network.begin(), query),
  searchServers: ({ network }, { query }) => searchServers(network.begin(), query),
  cancelFetching: ({ network }) => network.cancel(),
  setGitHubToken: ({ network }, { token }) => network.setToken(token),
  scanRemote: async (here, { source, ref }) =>
    scanned(here, await listRemote(here.network.begin(), source, ref)),
  async chooseImport(here, { mode }) {
    const path = await here.host.pick(mode, here.workspace.root);
    return path === undefined ? null : previewPath(here, path);
  },

  previewBundled: (here, { id }) => preview(here, bundledOffer(id)),
  previewCandidate(here, { scan, index }) {
    const offer = [...here.scans.values()].find((each) => each.token === scan)?.offers[index];
    if (offer === undefined) {
      throw new Refusal("preview-expired", "This list is no longer open.", "Scan it again.");
    }
    return preview(here, offer);
  },
  previewDeclared: (here, ref) => preview(here, declaredOffer(ref)),
  previewAgain: (here, { token }) => preview(here, here.imports.recall(token).offer),
  discardPreview({ imports, newServers, updates, requirements }) {
    for (const previews of [imports, newServers, updates, requirements]) {
      previews.discard();
    }
  },

  // An import approves nothing, so pressing Import on its review is all the yes that it needs.
  async importPreview(here, { token, as }) {
    const { current: source } = await redeemed(here, token);
    const ask = async (): Promise<Yes<"import">> => ({ accepted: [source.snapshot.digest], as });
    return commit(await propose(here.context(), "import", { source }), { ask });
  },
  async previewServer(here, { text, name }) {
    const proposal = await propose(here.context(true), "addServer", { given: text, name });
    const { shown, addition } = proposal;
    return { ...here.newServers.issue(proposal), review: shown.review, addition };
  },
  importServer({ newServers }, { token }) {
    const proposal = newServers.redeem(token);
    return commit(proposal, { ask: async () => ({ digest: proposal.shown.review.digest }) });
  },
  async declarePreview(here, { token }) {
    const { current } = await redeemed(here, token);
    return commit(await propose(here.context(), "declare", current), { pinned: true });
  },
} satisfies Partial<Handlers>;
