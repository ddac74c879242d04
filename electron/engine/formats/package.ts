import type { Extension, ExtensionKind, Placement } from "../../../shared/extension.ts";
import { Refusal, refuseProblems } from "../../../shared/failure.ts";
import type { ClaimedOrigin, Origin } from "../../../shared/review.ts";
import { refKey } from "../../../shared/workspace.ts";
import { checkManifestEntry } from "../base/snapshot/limits.ts";
import { DEFAULT_PROFILE, STRICT_PROFILE } from "../base/snapshot/profile.ts";
import type { Snapshot, SnapshotFile } from "../base/snapshot/snapshot.ts";
import { checkListing, type Take, takeLitter, takeSnapshot } from "../base/snapshot/take.ts";
import { rememberListings, type SourceTree, subtree } from "../base/snapshot/tree.ts";
import type { Tracked } from "../sources/links/resolve.ts";
import type { Source } from "../sources/source.ts";
import { surroundingsOf, trackedAround } from "../sources/surroundings.ts";
import type { Gathering, Provenance } from "./format.ts";
import {
  folderNamed,
  type Located,
  locatePackage,
  locatePlaced,
  nothingLocated,
} from "./locate.ts";
import { isManifestFolder, otherManifests } from "./manifests.ts";
import { packageRoot } from "./package-root.ts";

/** A snapshot together with what it was read as. */
export interface Package {
  snapshot: Snapshot;
  extension: Extension;
  origin?: Origin;
  /** Set on installed files that are no longer the ones that came from `origin`. */
  edited?: boolean;
  claimedOrigin?: ClaimedOrigin;
  /** When opened from a source: how many folders above its own the snapshot starts. */
  levelsUp?: number;
}

export interface OpenOptions {
  mode?: "file" | "folder";
  strict?: boolean;
  inPlace?: boolean;
  /** Given for an installed or sealed copy: only the formats of this kind are considered. */
  kind?: ExtensionKind;
  /** The plugin to take from the folder's marketplace file. */
  entry?: string;
  /** Takes only the paths that the entry names, as the digest in an earlier lockfile may. */
  pickedOnly?: boolean;
  /** Stands in for the tree's own name, where a missing name is derived. */
  folderName?: string;
  placement?: Placement;
  /** Given when the package is opened from its source. */
  from?: Provenance;
  /** Links are followed only where this is given. An installed copy has none to follow. */
  tracked?: Tracked;
  /** Stands in for `takeSnapshot`. */
  take?: Take;
}

export interface CapturedPackage extends Located, Omit<Gathering, "tree"> {
  snapshot: Snapshot;
  /** Where some was left out. Reading it is left to those who need it. */
  readLitter?: () => Promise<SnapshotFile[]>;
}

async function locateIn(tree: SourceTree, options: OpenOptions): Promise<Located | undefined> {
  const { entry, kind } = options;
  const root = packageRoot(tree);
  // An entry is located just as its installed copy will be.
  const role = kind === undefined && entry === undefined ? "chosen" : "installed";
  const [file] = options.mode === "file" ? tree.entries("") : [];
  const name = kind === undefined ? file?.name : tree.name;
  return locatePlaced(root, options.placement) ?? locatePackage(root, role, kind, name);
}

/** Before the format is settled, because a manifest, or a folder that stands for one, may be a link. */
async function withLinksFollowed(tree: SourceTree, options: OpenOptions): Promise<SourceTree> {
  const { tracked, strict, mode } = options;
  if (tracked === undefined || strict || mode === "file") {
    return tree;
  }
  const located = await locateIn(tree, options);
  const hasLinks =
    located === undefined
      ? [...tree.entries("")].some(({ name, type }) => type === "link" && isPluginPart(name))
      : located.format.profile === DEFAULT_PROFILE &&
        checkListing(tree, DEFAULT_PROFILE).leftOut.some(({ reason }) => reason === "link");
  return hasLinks
    ? (await import("../sources/links/follow.ts")).followLinks(tree, tracked, DEFAULT_PROFILE)
    : tree;
}

function isPluginPart(name: string): boolean {
  return isManifestFolder(name) || /^(?:skills|commands|agents|hooks|\.mcp\.json)$/i.test(name);
}

/** Locates the package at the root of a tree and takes its snapshot, without parsing it. */
export async function capturePackage(
  source: SourceTree,
  options: OpenOptions = {},
): Promise<CapturedPackage> {
  const { entry, kind } = options;
  if (kind === undefined && isManifestFolder(source.name)) {
    throw notThePluginsFolder(source.name);
  }
  const whole = rememberListings(source);
  const own =
    entry === undefined
      ? whole
      : await (await import("./marketplace/narrow.ts")).narrowToEntry(
          whole,
          entry,
          options.pickedOnly,
        );
  const tree = await withLinksFollowed(own, options);
  const located = await locateIn(tree, options);
  if (located === undefined) {
    const [file] = options.mode === "file" ? tree.entries("") : [];
    throw file ? notAManifest(file.name) : nothingLocated(packageRoot(tree), tree.name, kind);
  }
  if (options.from !== undefined && located.format.gather !== undefined) {
    const { tree: gathered, ...found } = await located.format.gather(tree, options.from);
    const again = { kind: located.format.kind, strict: options.strict, placement: found.placement };
    const captured = await capturePackage(gathered, again);
    if (captured.format.id !== located.format.id) {
      throw readAsAnother(located, captured);
    }
    return { ...captured, ...found };
  }
  const usual = located.format.profile;
  const profile = options.strict && usual === DEFAULT_PROFILE ? STRICT_PROFILE : usual;
  checkManifestEntry(located.manifest, profile);
  const snapshot = await (options.take ?? takeSnapshot)(tree, profile);
  const hasLitter = snapshot.leftOut.some(({ reason }) => reason === "litter");
  return {
    ...located,
    snapshot,
    ...(hasLitter && { readLitter: () => takeLitter(tree, profile) }),
  };
}

/** The snapshot, able to recognise a digest that covers its litter. */
export async function withItsLitter({ snapshot, readLitter }: CapturedPackage): Promise<Snapshot> {
  return snapshot.litter || !readLitter ? snapshot : { ...snapshot, litter: await readLitter() };
}

function readAsAnother(chosen: Located, { format, manifest }: Located): Refusal {
  const message = `With this file, the installed copy would be read as a ${format.label}, and not as a ${chosen.format.label}.`;
  const fix = "Move it out of the folders that the plugin takes with it.";
  return refuseProblems("invalid-package", [{ file: manifest.path, message, fix }]);
}

function notThePluginsFolder(name: string): Refusal {
  return new Refusal(
    "needs-folder",
    `What is in ${name} describes the folder above it, so use Import folder on that.`,
    `Choose the folder that holds ${name}.`,
  );
}

function notAManifest(name: string): Refusal {
  return new Refusal(
    "unsupported-format",
    `${name} is not a SKILL.md or a plugin.json or plugin.toml that Plugseal reads.`,
    "Choose a file of one of those names, or the folder that holds it.",
  );
}

export async function readCaptured(
  captured: CapturedPackage,
  options: OpenOptions & { folderName: string },
): Promise<Package> {
  const { format, manifest, placement, levelsUp, omissions = [] } = captured;
  const snapshot = await withItsLitter(captured);
  const read = await format.loadReader();
  const manifestPath = manifest.path.normalize("NFC");
  const reading = read(snapshot, {
    manifestPath,
    entry: options.entry,
    folderName: options.folderName,
    mode: options.mode ?? "folder",
    strict: options.strict ?? false,
    inPlace: options.inPlace ?? false,
    placement: placement ? { ...options.placement, ...placement } : options.placement,
  });
  const extension = {
    ...reading,
    omissions: [...reading.omissions, ...omissions],
    otherManifests: otherManifests(snapshot, manifestPath).filter(
      (path) => !reading.contributions.some((each) => "file" in each && each.file === path),
    ),
  };
  return { snapshot, extension, levelsUp };
}

export async function openPackage(tree: SourceTree, options: OpenOptions = {}): Promise<Package> {
  const captured = await capturePackage(tree, options);
  return readCaptured(captured, { ...options, folderName: options.folderName ?? tree.name });
}

export interface SourceOptions
  extends Pick<OpenOptions, "strict" | "inPlace" | "entry" | "pickedOnly" | "folderName">,
    Partial<Pick<Provenance, "sourceId" | "surroundings">> {
  /** Follows no link, as the digest in an earlier lockfile may not have. */
  withoutLinks?: boolean;
}

/** Opens the package in one folder of a source, the root being `""`. */
export async function openFromSource(
  source: Source,
  folder: string,
  options: SourceOptions = {},
): Promise<Package> {
  const { entry, sourceId, surroundings = surroundingsOf(source) } = options;
  const named = entry === undefined ? undefined : folderNamed(source.tree, folder, entry);
  if (named !== undefined) {
    return openFromSource(source, named, { ...options, entry: undefined });
  }
  const tree = subtree(source.tree, folder);
  const reading = {
    folderName: options.folderName ?? tree.name,
    strict: options.strict,
    inPlace: options.inPlace && source.mode === "folder",
    mode: source.mode,
    from: { source, folder, surroundings, sourceId },
    tracked: options.withoutLinks ? undefined : trackedAround(source, folder, surroundings),
    entry,
    pickedOnly: options.pickedOnly,
  };
  const captured = await capturePackage(tree, reading);
  const opened = await readCaptured(captured, reading);
  const { dependencies } = captured;
  const origin = { ...source.originOf(folder), ...(dependencies && { dependencies }) };
  const isWhole = entry === undefined || !("path" in origin);
  return { ...opened, origin: isWhole ? origin : { ...origin, entry } };
}

/** A package with a bad signature can be shown, and nothing more. */
export function signatureRefusal({ extension, snapshot }: Package): Refusal | undefined {
  if (extension.signature.status !== "invalid") {
    return undefined;
  }
  const subject = { extension: refKey(extension), digest: snapshot.digest };
  return refuseProblems("invalid-signature", extension.signature.problems).about(subject);
}

export function assertSignatureHolds(opened: Package): void {
  const refusal = signatureRefusal(opened);
  if (refusal !== undefined) {
    throw refusal;
  }
}

/** A project whose program is not built yet can be validated and shown, and nothing more. */
export function assertBuilt({ extension, snapshot }: Package): void {
  if (extension.unbuilt !== undefined) {
    const subject = { extension: refKey(extension), digest: snapshot.digest };
    throw refuseProblems("invalid-package", [extension.unbuilt]).about(subject);
  }
}
