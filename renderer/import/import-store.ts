import type { Scan } from "../../shared/discovery.ts";
import type { ExtensionRef } from "../../shared/extension.ts";
import type { Dropped, Outcome } from "../../shared/ipc-bridge.ts";
import { agentsToOffer } from "../decide/LinkOffer.tsx";
import { subjectOf } from "../decide/report.ts";
import {
  type ImportSet,
  type Offer,
  openReviews,
  outcomeAt,
  readAgain,
} from "../decide/review-store.ts";
import { noteDigests, showLocalScan } from "../discover/discover-store.ts";
import { type ScanEntry, scanEntries } from "../discover/scan-entries.ts";
import { call } from "../state/bridge.ts";
import { fetching } from "../state/fetch-store.ts";

/** As many as a workspace holds. Main takes no more in one call. */
export const MOST_AT_ONCE = 2000;

interface Wanted {
  name: string;
  offer: Offer;
}

async function setOf(items: ImportSet["items"]): Promise<ImportSet> {
  return { purpose: "import", items, agents: await agentsToOffer() };
}

async function readOffers(wanted: Wanted[]): Promise<ImportSet | null> {
  const reply = call("preview", { offers: wanted.map(({ offer }) => offer) });
  const all = await fetching(`Reading ${subjectOf(wanted)}…`, reply);
  if (all.ok && all.value === null) {
    return null;
  }
  const items = wanted.map(({ name, offer }, index) => ({
    name,
    offer,
    outcome: outcomeAt(all, index),
  }));
  return setOf(items);
}

async function readCandidates(scan: Scan, entries: ScanEntry[]): Promise<ImportSet | null> {
  const taken = entries.slice(0, MOST_AT_ONCE);
  const set = await readOffers(
    taken.map(({ index, title }) => ({ name: title, offer: { scan: scan.token, index } })),
  );
  const digests = taken.flatMap(({ index }, place) => {
    const outcome = set?.items[place]?.outcome;
    return outcome?.ok ? [[index, outcome.value.review.digest] as const] : [];
  });
  noteDigests(scan, Object.fromEntries(digests));
  return set;
}

/** Whatever a folder or archive holds is reviewed together, in front of its list. */
async function readOpened(reply: Promise<Outcome<Dropped | null>>): Promise<ImportSet | null> {
  const outcome = await reply;
  if (!outcome.ok) {
    return setOf([{ name: "", outcome }]);
  }
  const opened = outcome.value;
  if (opened === null) {
    return null;
  }
  if (opened.type === "several") {
    return setOf(opened.items);
  }
  if (opened.type === "scan") {
    showLocalScan(opened.scan);
    return readCandidates(opened.scan, scanEntries(opened.scan));
  }
  const { preview } = opened;
  return setOf([{ name: preview.review.name, outcome: { ok: true, value: preview } }]);
}

export function chooseImport(mode: "file" | "folder"): Promise<void> {
  return openReviews(() => readOpened(call("chooseImport", { mode })));
}

export function previewBundled(ids: string[]): Promise<void> {
  return openReviews(() => readOffers(ids.map((id) => ({ name: id, offer: { bundled: id } }))));
}

export function previewDeclared({ kind, id }: ExtensionRef): Promise<void> {
  return openReviews(() => readOffers([{ name: id, offer: { declared: { kind, id } } }]));
}

export function previewExample(): Promise<void> {
  return previewBundled(["release-review"]);
}

export function previewCandidates(scan: Scan, entries: ScanEntry[]): Promise<void> {
  return openReviews(() => readCandidates(scan, entries));
}

export async function previewDropped(files: File[]): Promise<void> {
  if (files.length > 0) {
    await openReviews(() => readOpened(window.plugseal.previewDropped(...files)));
  }
}

/** Each keeps its place. One that cannot be asked for again keeps its failure too. */
async function reread({ items }: ImportSet): Promise<ImportSet | null> {
  const wanted = items.flatMap(({ name, offer, outcome }, place) => {
    // A token names its source only until another set is read.
    const lasting = offer && "again" in offer && items.length > 1 ? undefined : offer;
    const isByToken = outcome.ok && (offer === undefined || "again" in offer);
    const again = isByToken ? { again: outcome.value.token } : lasting;
    return again === undefined ? [] : [{ name, offer: again, place }];
  });
  const set = wanted.length > 0 ? await readOffers(wanted) : await setOf([]);
  const read = new Map(wanted.map(({ place }, index) => [place, set?.items[index]]));
  return set && { ...set, items: items.map((item, place) => read.get(place) ?? item) };
}

export function previewAgain(set: ImportSet): Promise<void> {
  return readAgain(set, reread(set));
}
