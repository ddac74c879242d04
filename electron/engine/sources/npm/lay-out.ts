import type { Edge, Node } from "@npmcli/arborist";
import { Refusal } from "../../../../shared/failure.ts";
import type { JsonObject } from "../../../../shared/json-object.ts";
import type { PinnedDependency } from "../../../../shared/review.ts";
import { byPath } from "../../base/snapshot/snapshot.ts";
import { idealTree } from "./ideal-tree.ts";
import { inBatches } from "./in-batches.ts";
import type { Locked } from "./lockfiles.ts";
import { fromRegistry, runtimePinsOf } from "./needs.ts";
import { addressOf, needsIn, overridesIn, plainManifest } from "./plain-manifest.ts";
import { isPackageName, type Registry } from "./registry.ts";
import { assertFewEnough, tooMuch } from "./tree-limits.ts";

const MAX_SHRINKWRAPS = 6;

/** A release at its place. It has a hash only where a lockfile gave one. */
export type Placed = Omit<PinnedDependency, "integrity"> & { integrity?: string; direct?: true };

function isPlace(path: string): boolean {
  const [before, ...folders] = `/${path}`.split("/node_modules/");
  return before === "" && folders.every(isPackageName);
}

/** What each pin needs comes from the registry, so that a lockfile cannot add a package. */
async function entriesOf(
  pins: Placed[],
  registry: Registry,
): Promise<{ entries: Record<string, JsonObject>; failures: Map<string, unknown> }> {
  const failures = new Map<string, unknown>();
  assertFewEnough(pins.length);
  const entries = await inBatches(pins.toSorted(byPath), async ({ path, name, version }) => {
    try {
      const release = await registry.release(name, version);
      const resolved = addressOf(name, release.version);
      return [[path, { ...plainManifest(name, release.version, release), resolved }]];
    } catch (error) {
      // It matters only if something turns out to need this pin.
      failures.set(path, error);
      return [];
    }
  });
  return { entries: Object.fromEntries(entries.flat()), failures };
}

/** npm compares only the version of a locked package, and follows its links. */
function assertIsAskedFor({ name, spec }: Edge, node: Node): void {
  if (node.isLink) {
    const message = `Versions of ${name} need each other in a circle, which takes a link.`;
    throw new Refusal("unsafe-path", message, "Ask its author to break the circle.");
  }
  const asked = isPlace(node.location) ? fromRegistry(name, spec)?.name : undefined;
  if (asked !== node.packageName) {
    const message = `${node.packageName} is in the place of ${name}, and nothing asks for it there.`;
    throw new Refusal("tampered", message, "Correct the lockfile that puts it there.");
  }
}

/** Leaves out what is only locked, and what comes inside its owner's tarball. */
function neededBy(root: Node): Node[] {
  const needed = new Set([root]);
  for (const owner of needed) {
    for (const edge of owner.edgesOut.values()) {
      const isBundled = owner.package.bundleDependencies?.includes(edge.name);
      if (edge.to && !edge.to.inert && !isBundled && edge.type !== "peerOptional") {
        assertIsAskedFor(edge, edge.to);
        needed.add(edge.to);
      }
    }
  }
  return [...needed].slice(1);
}

async function shrinkwrapped(node: Node, registry: Registry): Promise<Placed[]> {
  const { tree } = await registry.fetch(node.packageName, node.version);
  const pins = await runtimePinsOf(tree, "npm-shrinkwrap.json");
  return pins.map((pin) => ({ ...pin, path: `${node.location}/${pin.path}` }));
}

/** A locked release that is too young or gone is a failure, and no reason to take another. */
async function assertLockedAtHand(node: Node, locked: Locked, registry: Registry): Promise<void> {
  const versions = locked.get(node.packageName);
  for (const version of versions && !versions.has(node.version) ? versions.keys() : []) {
    await registry.release(node.packageName, version);
  }
}

/**
 * Where npm would put what a manifest needs at run time. Of two pins for a place, the last counts.
 * A place with no pin gets a `locked` version, if one fits.
 */
export async function layOut(
  manifest: JsonObject,
  pins: Placed[],
  registry: Registry,
  locked: Locked = new Map(),
  depth: number = 0,
): Promise<Placed[]> {
  const pinAt = new Map(pins.filter(({ path }) => isPlace(path)).map((pin) => [pin.path, pin]));
  const { entries, failures } = await entriesOf([...pinAt.values()], registry);
  const wanted = { ...needsIn(manifest), overrides: overridesIn(manifest) };
  const root = await idealTree(wanted, entries, registry, locked);
  const nodes = neededBy(root);
  assertFewEnough(nodes.length);
  await inBatches(nodes, (node) => assertLockedAtHand(node, locked, registry));
  const placed = nodes.map(({ location: path, packageName: name, version }): Placed => {
    if (failures.has(path)) {
      throw failures.get(path);
    }
    const pin = pinAt.get(path);
    const isPinned = pin?.name === name && pin.version === version;
    const direct = root.edgesOut.has(path.slice("node_modules/".length)) || undefined;
    const integrity = locked.get(name)?.get(version) ?? (isPinned ? pin.integrity : undefined);
    return { path, name, version, integrity, direct };
  });

  // The resolver stops at a shrinkwrap, whose versions are the pins of another round.
  const wrapped = nodes.filter(({ hasShrinkwrap }) => hasShrinkwrap);
  if (wrapped.length === 0) {
    return placed.sort(byPath);
  }
  if (depth === MAX_SHRINKWRAPS) {
    throw tooMuch(`${MAX_SHRINKWRAPS} levels of shrinkwraps`);
  }
  const inner = await inBatches(wrapped, (node) => shrinkwrapped(node, registry));
  return layOut(manifest, [...placed, ...inner.flat()], registry, locked, depth + 1);
}
