import { randomUUID } from "node:crypto";
import type { Scan } from "../../../../../shared/discovery.ts";
import { Refusal } from "../../../../../shared/failure.ts";
import type { Opened, Preview } from "../../../../../shared/ipc-results.ts";
import { locatePackage } from "../../../formats/locate.ts";
import { openCandidate } from "../../../formats/open-candidate.ts";
import { openFromSource, type Package } from "../../../formats/package.ts";
import { packageRoot } from "../../../formats/package-root.ts";
import { scanSource } from "../../../formats/scan.ts";
import { formatById } from "../../../formats/table.ts";
import { openBundled } from "../../../sources/bundled.ts";
import { openPath, openRemote } from "../../../sources/open.ts";
import type { Source } from "../../../sources/source.ts";
import { newEntryFor } from "../../../state/codework-settings/slots.ts";
import { journalRefusals } from "../../../state/journal/journal.ts";
import { readLedger } from "../../../state/ledger.ts";
import { Occupancy } from "../../../state/workspace/occupancy.ts";
import { reviewPackage } from "../../../trust/review.ts";
import { readCatalogue } from "../../catalogue/catalogue.ts";
import { commit, propose } from "../../decide.ts";
import { search } from "../../discover.ts";
import { fetchDeclared } from "../../install-declared.ts";
import type { WorkspaceSession } from "../workspace-session.ts";
import type { Handlers } from "./handlers.ts";

async function scanned(here: WorkspaceSession, source: Source): Promise<Scan> {
  const candidates = await scanSource(source, false);
  const scan = { token: randomUUID(), origin: source.originOf(""), candidates };
  here.scans.set(source.remote ? "remote" : "local", { ...scan, source });
  return scan;
}

function preview(
  { workspace, imports }: WorkspaceSession,
  read: () => Promise<Package>,
): Promise<Preview> {
  return journalRefusals(workspace, "import", async () => {
    const opened = await read();
    const ledger = readLedger(workspace);
    const shown = reviewPackage(workspace, ledger, opened);
    return {
      ...imports.issue({ shown, read }),
      review: shown.review,
      nameTaken: new Occupancy(workspace, ledger).has(opened.extension),
      canRename: formatById(opened.extension.format).canRename,
      entry: newEntryFor(workspace, opened)?.text,
    };
  });
}

/** Previews what the user chose, or lists what lies below it when it is no package itself. */
export async function previewPath(here: WorkspaceSession, path: string): Promise<Opened> {
  const source = await openPath(path);
  if (source.mode === "folder" && !(await locatePackage(packageRoot(source.tree), "chosen"))) {
    const scan = await scanned(here, source);
    if (scan.candidates.length > 0) {
      return { type: "scan", scan };
    }
  }
  const read = async (): Promise<Package> => openFromSource(await openPath(path), "");
  return { type: "preview", preview: await preview(here, read) };
}

/** The way into a workspace: scan, preview, import. */
export const importCalls = {
  getCatalogue: () => readCatalogue(),
  searchGitHub: ({ network }, { query }) => search(network.begin(), query),
  cancelFetching: ({ network }) => network.cancel(),
  setGitHubToken: ({ network }, { token }) => network.setToken(token),
  scanRemote: async (here, { source, ref }) =>
    scanned(here, await openRemote(source, here.network.begin(), ref?.trim() || undefined)),
  async chooseImport(here, { mode }) {
    const path = await here.host.pick(mode, here.workspace.root);
    return path === undefined ? null : previewPath(here, path);
  },

  previewBundled: (here, { id }) => preview(here, () => openFromSource(openBundled(id), "")),
  previewCandidate(here, { scan, index }) {
    const open = [...here.scans.values()].find((each) => each.token === scan);
    const candidate = open?.candidates[index];
    if (open === undefined || candidate === undefined) {
      throw new Refusal("preview-expired", "This list is no longer open.", "Scan it again.");
    }
    return preview(here, () => openCandidate(open.source, candidate, here.network.begin()));
  },
  previewDeclared: (here, ref) =>
    preview(here, () => fetchDeclared(here.workspace, ref, here.network.begin())),
  previewAgain: (here, { token }) => preview(here, here.imports.recall(token).read),
  discardPreview({ imports, updates, requirements }) {
    for (const previews of [imports, updates, requirements]) {
      previews.discard();
    }
  },

  // An import approves nothing, so pressing Import on its review is all the yes that it needs.
  async importPreview(here, { token, as }) {
    const { current: source } = here.imports.recall(token).shown;
    return commit(await propose(here.context(), "import", { source }), {
      async ask() {
        here.imports.redeem(token);
        return { accepted: [source.snapshot.digest], as };
      },
    });
  },
  async declarePreview(here, { token }) {
    const { current } = here.imports.recall(token).shown;
    return commit(await propose(here.context(), "declare", current), {
      async ask() {
        here.imports.redeem(token);
        return true;
      },
    });
  },
} satisfies Partial<Handlers>;
