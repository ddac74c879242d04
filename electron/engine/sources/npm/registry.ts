import { Readable } from "node:stream";
import npa from "npm-package-arg";
import pickManifest from "npm-pick-manifest";
import semver from "semver";
import ssri from "ssri";
import { Refusal } from "../../../../shared/failure.ts";
import { isObject } from "../../../../shared/json-object.ts";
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
import type { Release } from "./release-schema.ts";
import isRelease from "./release-schema.ts?guard";
import { readSettings, registryOf, type Settings } from "./settings.ts";

const PACKUMENT = "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8";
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

/** The registries of the user's npm settings. Each package's versions are asked for once. */
export class Registry {
  readonly access: Access;
  readonly #settings: Settings = readSettings();
  readonly #client: Client;
  readonly #packuments = onceEach<object>();

  constructor(access: Access) {
    this.access = access;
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
    const packument = await this.#packuments(name, () => this.#packument(registry, name));
    let release: unknown;
    try {
      release = pickManifest(packument, wanted, { nodeVersion: null });
    } catch {
      const message = `${name} has no version or tag that matches ${wanted}.`;
      throw new Refusal("not-found", message, `\`npm view ${name} versions\` lists them.`);
    }
    if (!isRelease(release) || semver.valid((release as Release).version) === null) {
      throw registryFault(registry, `did not say where ${name}@${wanted} is`);
    }
    return release as Release;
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

  async #packument(registry: URL, name: string): Promise<object> {
    this.access.onProgress?.({ step: "resolving" });
    const address = name.replace("/", "%2f");
    const body = await this.#client({ registry, address, accept: PACKUMENT, subject: name });
    const packument = ifJson(body.toString());
    if (!isObject(packument)) {
      // A login page, say.
      throw registryFault(registry, `did not answer for ${name} as an npm registry does`);
    }
    return packument;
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
