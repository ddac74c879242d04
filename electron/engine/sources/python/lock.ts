import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { Refusal } from "../../../../shared/failure.ts";
import { DAY_MS, type TreePackage } from "../../../../shared/packages.ts";
import type { PinnedDependency } from "../../../../shared/review.ts";
import { count } from "../../../../shared/wording.ts";
import { parseToml } from "../../base/config/toml-outline.ts";
import { notSealable } from "./requirements.ts";
import { runUv, type Uv, writeFor } from "./uv.ts";

export const SITE = "site-packages";
const LOCK = "pylock.toml";

/** Of a `pylock.toml`, as PEP 751 has it. */
interface Release {
  name: string;
  version: string;
  marker?: string;
  wheels?: { "upload-time"?: Date; hashes?: { sha256?: string } }[];
}

/** `marker` says on which systems it is needed. */
export type Wheels = TreePackage & { marker?: string };

interface Wish {
  requirements: string[];
  python: string;
  days: number;
  pins: PinnedDependency[];
}

function isUnsolved(error: unknown): boolean {
  return error instanceof Refusal && error.message.includes("No solution");
}

/** The versions in an earlier output are those that uv prefers. */
function prefer(uv: Uv, pins: PinnedDependency[]): void {
  const packages = pins.map(({ name, version }) => ({ name, version }));
  writeFor(uv, LOCK, stringify({ "lock-version": "1.0", "created-by": "uv", packages }));
}

async function compile(uv: Uv, wish: Wish, ...options: string[]): Promise<Wheels[]> {
  prefer(uv, wish.pins);
  writeFor(uv, "requirements.in", wish.requirements.join("\n"));
  const how = ["--no-build", "--generate-hashes", "--python", wish.python, ...options];
  async function lock(...more: string[]): Promise<Release[]> {
    await runUv(uv, ["pip", "compile", "requirements.in", "-o", LOCK, ...how, ...more]);
    return (parseToml(readFileSync(join(uv.folder, LOCK), "utf8")).packages ?? []) as Release[];
  }
  // This system decides the versions, or one that lacks a wheel would hold them all back.
  const here = await lock();
  writeFor(uv, "here.txt", here.map(({ name, version }) => `${name}==${version}`).join("\n"));
  prefer(uv, wish.pins);
  const everywhere = await lock("--universal", "--constraints", "here.txt").catch(
    (error: unknown) => (isUnsolved(error) ? here : Promise.reject(error)),
  );
  return everywhere.map((release) => pinned(release, wish.pins));
}

/** A wheel that was added to a release after it was locked is not taken. */
function pinned({ name, version, marker, wheels = [] }: Release, pins: PinnedDependency[]): Wheels {
  const locked = pins.find((pin) => pin.name === name && pin.version === version)?.integrity;
  const hashOf = (wheel: (typeof wheels)[number]): string => `sha256:${wheel.hashes?.sha256}`;
  const taken = wheels.filter(
    (each) => each.hashes?.sha256 && (locked?.includes(hashOf(each)) ?? true),
  );
  if (taken.length === 0 && locked !== undefined) {
    const hint = "Tell whoever wrote the lockfile, or whoever runs the index.";
    throw new Refusal("tampered", `${name} ${version} is not the release that was locked.`, hint);
  }
  if (taken.length === 0) {
    throw notSealable(`The index has no wheel of ${name} with a SHA-256 hash.`);
  }
  const newest = Math.max(...taken.map((wheel) => wheel["upload-time"]?.getTime() ?? 0));
  return {
    path: `${SITE}/${name}`,
    name,
    version,
    marker,
    integrity: locked ?? taken.map(hashOf).sort().join(" "),
    ...(newest > 0 && { publishedAt: new Date(newest).toISOString() }),
  };
}

const release = ({ name, version }: PinnedDependency): string => `${name}@${version}`;

function tooYoung(young: Wheels[], days: number): Refusal {
  const message = `${young.map(release).join(", ")} is not ${count(days, "day")} old yet.`;
  const hint = "Wait until it is, or lower min-release-age, which counts days, in ~/.npmrc.";
  return new Refusal("policy-restricted", message, hint);
}

/** The wheels of every system. Nothing is built, so no package's code runs. */
export async function lockWheels(
  uv: Uv,
  wish: Wish,
): Promise<{ packages: Wheels[]; heldBack: string[] }> {
  const cutOff = new Date(Date.now() - wish.days * DAY_MS).toISOString();
  // Given a date, uv takes nothing from an index that has no dates.
  const newest = await compile(uv, wish);
  const young = newest.filter(({ publishedAt = "" }) => wish.days > 0 && publishedAt > cutOff);
  if (young.length === 0) {
    return { packages: newest, heldBack: [] };
  }
  const packages = await compile(uv, wish, "--exclude-newer", cutOff).catch((error: unknown) => {
    throw isUnsolved(error) ? tooYoung(young, wish.days) : error;
  });
  // A lockfile's hashes stay as they are, and may name a young wheel of an old release.
  const stillNamed = young.filter((each) => packages.some((it) => it.integrity === each.integrity));
  if (stillNamed.length > 0) {
    throw tooYoung(stillNamed, wish.days);
  }
  const taken = new Set(packages.map(release));
  return { packages, heldBack: young.map(release).filter((each) => !taken.has(each)) };
}

/** Installs those that this system needs, each checked against its pin. */
export async function installWheels(uv: Uv, packages: Wheels[], python: string): Promise<string> {
  const lines = packages.map(({ name, version, marker, integrity }) => {
    const hashes = integrity.split(" ").map((hash) => `--hash=${hash}`);
    return [`${name}==${version}`, ...(marker ? [";", marker] : []), ...hashes].join(" ");
  });
  writeFor(uv, "requirements.txt", lines.join("\n"));
  const target = join(uv.folder, SITE);
  const how = [
    "--require-hashes",
    "--no-build",
    "--no-deps",
    "--compile-bytecode",
    "--python",
    python,
  ];
  await runUv(uv, ["pip", "install", "-r", "requirements.txt", "--target", target, ...how]);
  return target;
}
