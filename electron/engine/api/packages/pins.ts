import { Refusal } from "../../../../shared/failure.ts";
import type { ServerAddress } from "../../../../shared/origin.ts";
import type {
  PackageTree,
  PythonTool,
  Replacement,
  TreePackage,
} from "../../../../shared/packages.ts";
import type { PinnedDependency } from "../../../../shared/review.ts";
import type { UnhashedFile } from "../../base/snapshot/snapshot.ts";
import type { ContainerRun } from "../../formats/container-run.ts";
import type { PackageRequest } from "../../formats/package-request.ts";
import { COMMIT_ID } from "../../sources/git/fetch.ts";
import {
  type NamedRepository,
  repositoryForNpm,
  repositoryForUv,
} from "../../sources/git/named.ts";
import { openGit } from "../../sources/git/source.ts";
import { resolveCommit, unpackCommit } from "../../sources/npm/commit-tree.ts";
import { digestOf, fullName, notPinnable, parseImage } from "../../sources/oci/image.ts";
import { resolvePython, unpackPython } from "../../sources/python/tree.ts";
import type { Access } from "../../sources/source.ts";
import { isLasting } from "./lasting.ts";

type Pins = PinnedDependency[] | undefined;

const NO_FILES = { files: 0, bytes: 0, minimumAgeDays: 0, heldBack: [] };

function lockedAs(pins: Pins, path: string, name: string): string | undefined {
  return pins?.find((pin) => pin.path === path && pin.name === name)?.version;
}

export async function pinImage(
  run: ContainerRun,
  access: Access,
  pins: Pins,
): Promise<PackageTree> {
  const image = parseImage(run.image);
  const staysLocal = run.options.some((option) => option.join("=") === "--pull=never");
  if (image.digest === undefined && (staysLocal || image.host === "localhost")) {
    throw notPinnable("It runs an image that is built or kept on this computer.");
  }
  if (image.host === undefined && run.engine === "podman") {
    throw notPinnable("For a short name, podman's settings decide which registry is meant.");
  }
  const { tag = "latest" } = image;
  const name = image.digest && !image.tag ? fullName(image) : `${fullName(image)}:${tag}`;
  const locked = lockedAs(pins, "image", name)?.match(/^sha256:[0-9a-f]{64}$/)?.[0];
  const digest = image.digest ?? (await digestOf(image, locked ?? tag, access));
  return {
    kind: "image",
    packages: [{ path: "image", name, version: digest, integrity: digest }],
    replaces: { index: run.index, from: run.image, to: `${fullName(image)}@${digest}` },
    ...NO_FILES,
  };
}

/** A lockfile may choose another commit of the same repository, unless the server names one. */
async function commitOf(
  { url, ref }: NamedRepository,
  access: Access,
  pins: Pins,
): Promise<TreePackage> {
  const locked = lockedAs(pins, "commit", url)?.match(COMMIT_ID)?.[0];
  const isId = /^[0-9a-f]{7,64}$/i.test(ref ?? "");
  const commit = isId && !locked?.startsWith(ref ?? "") ? undefined : locked;
  const origin = (await openGit({ url, ref, commit, path: "" }, access)).originOf("");
  const version = "commit" in origin ? origin.commit : "";
  return { path: "commit", name: url, version, integrity: version };
}

/** Where its dependencies cannot be sealed, the runner still starts exactly that commit. */
async function sealedOrAlone(
  sealing: Promise<PackageTree>,
  commit: TreePackage,
  replaces: Replacement,
): Promise<PackageTree> {
  try {
    return await sealing;
  } catch (error) {
    if (!(error instanceof Refusal && isLasting(error))) {
      throw error;
    }
    return { kind: "commit", packages: [commit], replaces, unpinned: error.message, ...NO_FILES };
  }
}

export async function pinPython(
  tool: PythonTool,
  access: Access,
  pins: Pins,
): Promise<PackageTree> {
  const repository = repositoryForUv(tool.spec);
  if (repository === undefined) {
    return resolvePython(tool, access, pins);
  }
  const commit = await commitOf(repository, access, pins);
  const replaces = { index: tool.index, from: tool.spec, to: repository.at(commit.version) };
  const sealing = resolvePython(tool, access, pins, { ...repository, commit });
  return sealedOrAlone(sealing, commit, replaces);
}

/** Undefined for what the npm registry has. */
export async function pinNpmCommit(
  runner: Extract<PackageRequest, { type: "runner" }>,
  access: Access,
  pins: Pins,
): Promise<PackageTree | undefined> {
  const [from = "", ...others] = runner.specs;
  const repository = others.length === 0 ? repositoryForNpm(from) : undefined;
  if (repository === undefined) {
    return undefined;
  }
  const commit = await commitOf(repository, access, pins);
  const replaces = { index: runner.index, from, to: repository.at(commit.version) };
  return sealedOrAlone(resolveCommit(commit, runner, access, pins), commit, replaces);
}

/** The image or repository that a command names. */
export function addressOf(request: PackageRequest): ServerAddress | undefined {
  if (request.type === "image") {
    return { type: "image", name: fullName(parseImage(request.image)) };
  }
  const repository =
    request.type === "python"
      ? repositoryForUv(request.spec)
      : request.type === "runner" && request.specs.map(repositoryForNpm).find(Boolean);
  return repository ? { type: "git", url: repository.url } : undefined;
}

/** Of a commit alone or an image, the store holds only the name. */
export function pinnedFiles(
  tree: PackageTree,
  access: Access,
): AsyncIterable<UnhashedFile> | UnhashedFile[] {
  if (tree.replaces !== undefined) {
    return [{ path: "pin", bytes: Buffer.from(tree.replaces.to), executable: false }];
  }
  return tree.kind === "python" ? unpackPython(tree, access) : unpackCommit(tree, access);
}
