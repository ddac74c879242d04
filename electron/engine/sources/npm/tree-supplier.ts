import type { JsonObject } from "../../../../shared/json-object.ts";
import { isObject } from "../../../../shared/json-object.ts";
import type { TreePackage } from "../../../../shared/packages.ts";
import { createSnapshot } from "../../base/snapshot/snapshot.ts";
import type { SourceTree } from "../../base/snapshot/tree.ts";
import { snapshotTree } from "../snapshot-tree.ts";
import type { Supplier } from "./dependencies.ts";
import { readJson } from "./needs.ts";
import type { NpmPackage, Registry } from "./registry.ts";
import type { Release } from "./release-schema.ts";

const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall"];
const SHA_512 = /^sha512-[A-Za-z0-9+/]{86}==$/;

type Facts = Pick<TreePackage, "publishedAt" | "skippedScripts" | "otherPlatform">;

/** A package that is only its package.json. */
export function manifestTree(name: string, manifest: object): SourceTree {
  const bytes = Buffer.from(JSON.stringify(manifest));
  return snapshotTree(name, createSnapshot([{ path: "package.json", bytes, executable: false }]));
}

/** Reads an `os` or `cpu` field, in which `!win32` rules one out. */
function admits(field: unknown, ours: string): boolean {
  const listed = [field ?? []].flat().map(String);
  const allowed = listed.filter((each) => !each.startsWith("!"));
  const isAllowed = allowed.length === 0 || allowed.includes(ours) || allowed.includes("any");
  return isAllowed && !listed.includes(`!${ours}`);
}

function installScripts(tree: SourceTree, { scripts, gypfile }: JsonObject): string[] {
  const declared = isObject(scripts) ? { ...scripts } : {};
  const hasBinding = [...tree.entries("")].some(({ name }) => name === "binding.gyp");
  if (hasBinding && gypfile !== false && !declared.preinstall) {
    declared.install ||= "node-gyp rebuild";
  }
  return INSTALL_SCRIPTS.filter((name) => typeof declared[name] === "string").map(
    (name) => `${name}: ${declared[name]}`,
  );
}

/**
 * Supplies the packages of every system, so that a whole team pins one tree. Those for another
 * system are not downloaded: what the registry says of them is enough.
 */
export class TreeSupplier implements Supplier {
  readonly #registry: Registry;
  readonly #facts = new Map<string, Facts>();

  constructor(registry: Registry) {
    this.#registry = registry;
  }

  async release(name: string, wanted: string): Promise<Release> {
    return { ...(await this.#registry.release(name, wanted)), os: undefined, cpu: undefined };
  }

  /** Without the registry, nothing says how old a release is. */
  cachedVersion(): undefined {
    return undefined;
  }

  async fetch(name: string, wanted: string, locked?: string): Promise<NpmPackage> {
    const registry = this.#registry;
    const release = await registry.release(name, wanted);
    const { version, dist } = release;
    const { integrity = "" } = dist;
    const isOurs = admits(release.os, process.platform) && admits(release.cpu, process.arch);
    const fetched =
      !isOurs && SHA_512.test(integrity) && integrity === (locked ?? integrity)
        ? { ...registry.named(name), version, integrity, tree: manifestTree(name, release) }
        : await registry.fetch(name, version, locked ?? (integrity || undefined));
    const { tree } = fetched;
    const scripts = isOurs ? installScripts(tree, await readJson(tree, "package.json")) : [];
    this.#facts.set(`${name}@${fetched.version}`, {
      publishedAt: await registry.publishedAt(name, version),
      ...(scripts.length > 0 && { skippedScripts: scripts }),
      ...(!isOurs && { otherPlatform: true }),
    });
    return fetched;
  }

  factsOf(name: string, version: string): Facts | undefined {
    return this.#facts.get(`${name}@${version}`);
  }
}
