import { Readable } from "node:stream";
import npa from "npm-package-arg";
import pickManifest from "npm-pick-manifest";
import semver from "semver";
import ssri from "ssri";
import { Refusal } from "../../../../shared/failure.ts";
import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import { DAY_MS } from "../../../../shared/packages.ts";
import { count } from "../../../../shared/wording.ts";
import { ifJson } from "../../base/config/if-json.ts";
import type { SourceTree } from "../../base/snapshot/tree.ts";
import { assertNotCancelled } from "../cancel.ts";
import { onceEach } from "../once-each.ts";
import type { Access } from "../source.ts";
import { tarballTree } from "../tarball.ts";
import {
  cachedRelease,
  cachedTarball,
  cachedVersions,
  integrityOf,
  keepRelease,
  type PackageName,
} from "./cache.ts";
import { type Client, createClient, registryFault } from "./client.ts";
import { withoutProse } from "./plain-manifest.ts";
import type { Release } from "./release-schema.ts";
import isRelease from "./release-schema.ts?guard";
import { readSettings, registryOf, type Settings } from "./settings.ts";

const PACKUMENT = "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8";
/** Only the full form says when each version was published. */
const DATED_PACKUMENT = "application/json";
const PUBLIC_REGISTRY = /^https?:\/\/registry\.npmjs\.org\//;

export interface NpmPackage extends PackageName {
  version: string;
  /** Always SHA-512, whatever the registry gave. */
  integrity: string;
  tree: SourceTree;
}

/** A name may come from a lockfile or a package.json, and goes into a URL. */
export function isPackageName(name: string): boolean {
  try {
    const isPlain = name.split("/").every((step) => !step.startsWith("."));
    return isPlain && npa.resolve(name, "*").name === name;
  } catch {
    return false;
  }
}

function tampered(message: string): Refusal {
  const hint = "Nothing was imported. Tell the package's author, or whoever runs the registry.";
  return new Refusal("tampered", message, hint);
}

function promisedHash({ dist }: Release): string {
  return dist.integrity || (dist.shasum ? ssri.fromHex(dist.shasum, "sha1").toString() : "");
}

function pick(packument: object, wanted: string, before?: Date): unknown {
  try {
    return pickManifest(packument, wanted, { nodeVersion: null, before });
  } catch {
    return undefined;
  }
}

/** The registries of the user's npm settings. Each package's versions are asked for once. */
export class Registry {
  readonly access: Access;
  readonly #settings: Settings = readSettings();
  readonly #client: Client;
  readonly #packuments = onceEach<JsonObject>();
  readonly #isDated: boolean;
  readonly minimumAgeDays: number;
  /** No release after this moment is chosen. */
  readonly cutoff: Date | undefined;

  /** With an age, even 0, it knows the dates of releases, and chooses none that is younger. */
  constructor(access: Access, minimumAgeDays?: number) {
    this.access = access;
    this.#isDated = minimumAgeDays !== undefined;
    this.minimumAgeDays = minimumAgeDays ?? 0;
    this.cutoff = minimumAgeDays ? new Date(Date.now() - minimumAgeDays * DAY_MS) : undefined;
    this.#client = createClient(access, this.#settings);
  }

  /** An exact version that is in the cache needs no network. `integrity` is what a lock expects. */
  async fetch(name: string, wanted: string, integrity?: string): Promise<NpmPackage> {
    assertNotCancelled(this.access.signal);
    const named = this.named(name);
    const exact = semver.valid(wanted, { loose: true });
    const cached = exact === null ? undefined : cachedRelease(named, exact);
    const { version, tarball } =
      exact !== null && cached !== undefined
        ? { version: exact, tarball: cached }
        : await this.#download(named, await this.release(name, wanted));
    if (integrity !== undefined && !ssri.checkData(tarball, integrity)) {
      throw tampered(`${name}@${version} is not the tarball that was locked.`);
    }
    const files = await tarballTree(`${name}@${version}`, Readable.from([tarball]));
    const tree = { ...files, name: name.slice(name.indexOf("/") + 1) };
    return { ...named, version, integrity: integrityOf(tarball), tree };
  }

  /** The highest version of a range that `fetch` can give without the network. */
  cachedVersion(name: string, range: string): string | undefined {
    return semver.maxSatisfying(cachedVersions(this.named(name)), range) ?? undefined;
  }

  /** The version that npm would choose, whichever Node this is. */
  async release(name: string, wanted: string): Promise<Release> {
    const registry = this.#registryOf(name);
    const packument = await this.versionsOf(name);
    const newest = pick(packument, wanted);
    if (newest === undefined) {
      const message = `${name} has no version or tag that matches ${wanted}.`;
      throw new Refusal("not-found", message, `\`npm view ${name} versions\` lists them.`);
    }
    const days = this.minimumAgeDays;
    const release = this.cutoff ? pick(packument, wanted, this.cutoff) : newest;
    if (release === undefined) {
      throw new Refusal(
        "policy-restricted",
        `No release of ${name}@${wanted} is ${count(days, "day")} old yet.`,
        "Wait until one is, or lower min-release-age, which counts days, in ~/.npmrc.",
      );
    }
    if (!isRelease(release) || semver.valid((release as Release).version) === null) {
      throw registryFault(registry, `did not say where ${name}@${wanted} is`);
    }
    return release as Release;
  }

  /** The release that would be chosen if it were old enough, as `name@version`. */
  async heldBack(name: string, wanted: string): Promise<string | undefined> {
    const newest = pick(await this.versionsOf(name), wanted);
    const { version } = await this.release(name, wanted);
    return isObject(newest) && newest.version !== version ? `${name}@${newest.version}` : undefined;
  }

  async publishedAt(name: string, version: string): Promise<string | undefined> {
    const { time } = await this.versionsOf(name);
    const date = new Date(isObject(time) ? String(time[version]) : Number.NaN);
    return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
  }

  versionsOf(name: string): Promise<JsonObject> {
    return this.#packuments(name, () => this.#packument(this.#registryOf(name), name));
  }

  #registryOf(name: string): URL {
    if (!isPackageName(name)) {
      const message = `${name} is not the name of an npm package.`;
      throw new Refusal("invalid-source", message, "Correct it where it is written.");
    }
    return registryOf(this.#settings, name);
  }

  named(name: string): PackageName {
    const { origin, pathname } = this.#registryOf(name);
    return { registry: origin + pathname, name };
  }

  async #packument(registry: URL, name: string): Promise<JsonObject> {
    this.access.onProgress?.({ step: "resolving" });
    const address = name.replace("/", "%2f");
    const accept = this.#isDated ? DATED_PACKUMENT : PACKUMENT;
    const body = await this.#client({ registry, address, accept, subject: name });
    const packument = ifJson(body.toString());
    if (!isObject(packument)) {
      // A login page, say.
      throw registryFault(registry, `did not answer for ${name} as an npm registry does`);
    }
    return this.#isDated ? withoutProse(packument) : packument;
  }

  async #download(
    named: PackageName,
    release: Release,
  ): Promise<{ version: string; tarball: Buffer }> {
    const version = semver.valid(release.version) as string;
    const subject = `${named.name}@${version}`;
    const promised = promisedHash(release);
    if (promised === "") {
      throw tampered(`The registry gives no hash for ${subject}, so it cannot be checked.`);
    }
    let tarball = cachedTarball(promised);
    if (tarball === undefined) {
      this.access.onProgress?.({ step: "downloading" });
      // A mirror may pass on the public registry's addresses, and npm then asks the mirror too.
      const address = release.dist.tarball.replace(PUBLIC_REGISTRY, "./");
      const registry = this.#registryOf(named.name);
      tarball = await this.#client({ registry, address, accept: "*/*", subject });
    }
    if (!ssri.checkData(tarball, promised)) {
      throw tampered(`The tarball of ${subject} does not have the hash that the registry gives.`);
    }
    keepRelease(named, version, tarball);
    return { version, tarball };
  }
}
