import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import type { Scan } from "../../../shared/discovery.ts";
import { Refusal } from "../../../shared/failure.ts";
import type { CallInput } from "../../../shared/ipc.ts";
import type { Dropped, Outcome } from "../../../shared/ipc-bridge.ts";
import type { Opened, Preview } from "../../../shared/ipc-results.ts";
import { sourceText } from "../../../shared/origin.ts";
import type { Installed } from "../../../shared/workspace.ts";
import { readCatalogue } from "../../engine/api/catalogue/catalogue.ts";
import { commit, journalled, type Proposal, propose, type Yes } from "../../engine/api/decide.ts";
import { search, searchServers } from "../../engine/api/discover.ts";
import {
  bundledOffer,
  declaredOffer,
  type Listing,
  listRemote,
  type Offer,
  offerAt,
  reviewOffers,
} from "../../engine/api/offers.ts";
import type { OpenReview } from "../../engine/api/review.ts";
import { commitTogether } from "../../engine/api/together.ts";
import { activate, askTogether, type Ticked } from "../session/ask-together.ts";
import type { WorkspaceSession } from "../session/workspace-session.ts";
import type { Handlers } from "./handlers.ts";

function scanned(here: WorkspaceSession, { isRemote, offers, ...listing }: Listing): Scan {
  const token = randomUUID();
  here.scans.set(isRemote ? "remote" : "local", { token, offers });
  return { token, ...listing };
}

type Wanted = CallInput<"preview">["offers"][number];

function offerOf({ scans, imports }: WorkspaceSession, wanted: Wanted): Offer {
  if ("bundled" in wanted) {
    return bundledOffer(wanted.bundled);
  }
  if ("declared" in wanted) {
    return declaredOffer(wanted.declared);
  }
  if ("again" in wanted) {
    return imports.recall(wanted.again).offer;
  }
  const scan = [...scans.values()].find(({ token }) => token === wanted.scan);
  const offer = scan?.offers[wanted.index];
  if (offer === undefined) {
    throw new Refusal("preview-expired", "This list is no longer open.", "Scan it again.");
  }
  return offer;
}

async function previewAll(here: WorkspaceSession, offers: Offer[]): Promise<Outcome<Preview>[]> {
  const outcomes = await reviewOffers(here.context(), offers);
  // A set of which nothing could be read leaves the one before it, which can then be tried again.
  if (outcomes.every((outcome) => !outcome.ok)) {
    return outcomes;
  }
  const issue = here.imports.begin(outcomes.length);
  return outcomes.map((outcome) => {
    if (!outcome.ok) {
      return outcome;
    }
    const { shown, offer, ...facts } = outcome.value;
    return { ok: true, value: { ...issue({ shown, offer }), review: shown.review, ...facts } };
  });
}

async function preview(here: WorkspaceSession, offer: Offer): Promise<Preview> {
  const [outcome] = (await previewAll(here, [offer])) as [Outcome<Preview>];
  if (!outcome.ok) {
    throw Refusal.from(outcome.error);
  }
  return outcome.value;
}

// An import approves nothing, so pressing Import on its review is all the yes that it needs.
async function importPreviews(
  here: WorkspaceSession,
  { previews }: CallInput<"importPreviews">,
): Promise<Installed[]> {
  const proposals: Proposal<"import">[] = [];
  const yeses: Yes<"import">[] = [];
  for (const { token, as } of previews) {
    const { current: source } = await redeemed(here, token);
    proposals.push(await propose(here.context(), "import", { source, as }));
    yeses.push({ accepted: [source.snapshot.digest] });
  }
  const taken = await commitTogether<"import">(proposals, { ask: async () => yeses });
  return taken.map(({ extension }) => extension);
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

/** Everything in all of them is one set. A path that cannot be opened fails alone. */
export async function previewPaths(here: WorkspaceSession, paths: string[]): Promise<Dropped> {
  const found: { name: string; offer: Offer }[] = [];
  for (const path of paths) {
    const at = await offerAt(path).catch(
      (error: unknown): Offer =>
        () =>
          Promise.reject(error),
    );
    const names = "offers" in at ? at.candidates.map((each) => each.name ?? each.path) : [];
    for (const [index, offer] of ("offers" in at ? at.offers : [at]).entries()) {
      found.push({ name: names[index] ?? basename(path), offer });
    }
  }
  const outcomes = await previewAll(
    here,
    found.map(({ offer }) => offer),
  );
  const items = outcomes.map((outcome, index) => ({ name: found[index]?.name ?? "", outcome }));
  return { type: "several", items };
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

  preview: (here, { offers }) =>
    previewAll(
      here,
      offers.map((wanted) => offerOf(here, wanted)),
    ),
  discardPreview({ imports, newServers, updates, requirements }) {
    for (const previews of [imports, newServers, updates, requirements]) {
      previews.discard();
    }
  },

  importPreviews,
  async install(here, { previews, link: wanted }) {
    const { workspace, imports } = here;
    const proposals: Proposal<"install">[] = [];
    const reviews: Ticked[] = [];
    for (const { token, as, boundaries } of previews) {
      const { shown } = await journalled(workspace, "install", async () => imports.peek(token));
      const { current: opened, review } = shown;
      const source = opened.origin === undefined ? review.id : sourceText(opened.origin);
      const proposal = await propose(here.context(), "install", { source, opened, as });
      proposals.push(proposal);
      const current = as === undefined ? shown : await proposal.show();
      reviews.push({ shown: current, action: "enable", digest: review.digest, boundaries });
    }
    return activate(here, wanted, (link) => {
      async function ask(): Promise<Yes<"install">[]> {
        const consents = await askTogether(here, reviews, link);
        for (const { token } of previews) {
          imports.redeem(token);
        }
        return consents.map((consent) => ({ consent }));
      }
      return commitTogether<"install">(proposals, { ask }, link);
    });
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
