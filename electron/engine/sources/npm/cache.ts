import { createHash } from "node:crypto";
import semver from "semver";
import { sha256 } from "../../base/snapshot/hash.ts";
import { listCache, readCache, writeCache } from "../cache.ts";

/** A name means something only within its registry. */
export interface PackageName {
  registry: string;
  name: string;
}

export function integrityOf(tarball: Uint8Array): string {
  return `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
}

function tarballKey(integrity: string): string {
  return `npm/tarballs/${Buffer.from(integrity.slice("sha512-".length), "base64").toString("hex")}`;
}

function releasesKey({ registry, name }: PackageName): string {
  return `npm/releases/${sha256(Buffer.from(registry + name))}`;
}

export function cachedVersions(name: PackageName): string[] {
  return listCache(releasesKey(name)).filter((version) => semver.valid(version) === version);
}

/** Undefined unless it is there and still has its hash. */
export function cachedTarball(integrity: string): Buffer | undefined {
  const tarball = readCache(tarballKey(integrity));
  return tarball && integrityOf(tarball) === integrity ? tarball : undefined;
}

/** What this registry gave for this version before. */
export function cachedRelease(name: PackageName, version: string): Buffer | undefined {
  const integrity = readCache(`${releasesKey(name)}/${version}`)?.toString();
  return integrity === undefined ? undefined : cachedTarball(integrity);
}

export function keepRelease(name: PackageName, version: string, tarball: Buffer): void {
  const integrity = integrityOf(tarball);
  writeCache(tarballKey(integrity), tarball);
  writeCache(`${releasesKey(name)}/${version}`, integrity);
}
