import { create } from "zustand";
import type { RepositorySearch, Scan } from "../../shared/discovery.ts";
import type { ExtensionKind } from "../../shared/extension.ts";
import type { Failure } from "../../shared/failure.ts";
import type { Outcome } from "../../shared/ipc-bridge.ts";
import { requestOf } from "../../shared/origin.ts";
import { call } from "../state/bridge.ts";
import { fetching } from "../state/fetch-store.ts";
import { currentKind, showDiscover } from "../state/navigation-store.ts";
import type { KindFilter } from "./scan-entries.ts";

export interface OpenScan {
  scan: Scan;
  query: string;
  /** What the user chose in each panel. Until then a panel starts at its own kind. */
  kinds: Partial<Record<ExtensionKind, KindFilter>>;
  selected?: number;
  /** The indexes of the candidates that are ticked. */
  picked: ReadonlySet<number>;
  /** Of the candidates that were reviewed, by index, so that imported ones can be marked. */
  digests: Record<number, string>;
}

export interface OpenSearch extends RepositorySearch {
  query: string;
}

type Request =
  { step: "idle" } | { step: "working" } | { step: "failed"; error: Failure; retry: () => void };

/** Outlives the panels, so that a scan is still there after an import. */
interface Discovery {
  text: string;
  ref: string;
  request: Request;
  search?: OpenSearch;
  /** The last scan of a repository or an npm package. */
  remote?: OpenScan;
  /** The last scan of a folder or zip. */
  local?: OpenScan;
}

export const useDiscovery = create<Discovery>(() => ({
  text: "",
  ref: "",
  request: { step: "idle" },
}));

function opened(scan: Scan): OpenScan {
  return { scan, query: "", kinds: {}, picked: new Set(), digests: {} };
}

async function ask<Value>(
  label: string,
  request: () => Promise<Outcome<Value>>,
  changeFor: (value: Value) => Partial<Discovery>,
): Promise<void> {
  if (useDiscovery.getState().request.step === "working") {
    return;
  }
  const working: Request = { step: "working" };
  useDiscovery.setState({ request: working });
  const outcome = await fetching(label, request());
  if (useDiscovery.getState().request !== working) {
    return;
  }
  if (outcome.ok) {
    const change = outcome.value === null ? {} : changeFor(outcome.value);
    useDiscovery.setState({ ...change, request: { step: "idle" } });
  } else {
    const retry = (): Promise<void> => ask(label, request, changeFor);
    useDiscovery.setState({ request: { step: "failed", error: outcome.error, retry } });
  }
}

export function searchGitHub(query: string): Promise<void> {
  return ask(
    "Searching GitHub…",
    () => call("searchGitHub", { query }),
    (found) => ({ search: { ...found, query }, remote: undefined }),
  );
}

export function scanRemote(source: string, ref: string = ""): Promise<void> {
  return ask(
    `Scanning ${source}…`,
    () => call("scanRemote", ref === "" ? { source } : { source, ref }),
    (scan) => ({ remote: opened(scan) }),
  );
}

export function showLocalScan(scan: Scan): void {
  useDiscovery.setState({ local: opened(scan) });
  showDiscover(currentKind(), "local");
}

function placeOf({ origin }: Scan): "remote" | "local" {
  return requestOf(origin) === undefined ? "local" : "remote";
}

export function closeScan(scan: Scan): void {
  useDiscovery.setState({ [placeOf(scan)]: undefined });
}

/** For when main has already dropped them. */
export function abandonScans(): void {
  useDiscovery.setState({ remote: undefined, local: undefined, request: { step: "idle" } });
}

export function updateScan(scan: Scan, change: Partial<OpenScan>): void {
  const open = useDiscovery.getState()[placeOf(scan)];
  if (open?.scan === scan) {
    useDiscovery.setState({ [placeOf(scan)]: { ...open, ...change } });
  }
}

export function noteDigests(scan: Scan, read: OpenScan["digests"]): void {
  const digests = useDiscovery.getState()[placeOf(scan)]?.digests;
  updateScan(scan, { digests: { ...digests, ...read } });
}

/** Once they are imported, the next selection starts afresh. */
export function clearPicked(): void {
  const { remote, local } = useDiscovery.getState();
  for (const open of [remote, local].filter((each) => each !== undefined)) {
    updateScan(open.scan, { picked: new Set() });
  }
}
