import { readdirSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import type { PackageTree, PythonTool, TreePackage } from "../../../../shared/packages.ts";
import type { PinnedDependency } from "../../../../shared/review.ts";
import { byteSize, count } from "../../../../shared/wording.ts";
import { namesIn } from "../../base/files/names-in.ts";
import { isLitter } from "../../base/snapshot/litter.ts";
import { TREE_PROFILE } from "../../base/snapshot/profile.ts";
import type { UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { childPath } from "../../base/snapshot/tree.ts";
import { commitFiles } from "../git/commit-files.ts";
import { minimumAgeDays, readSettings } from "../npm/settings.ts";
import type { Access } from "../source.ts";
import { type KeptFile, keepSite, keptBytes, keptSite } from "./kept-site.ts";
import { installWheels, lockWheels, SITE } from "./lock.ts";
import {
  canonicalName,
  checkedRequirement,
  nameIn,
  notSealable,
  type Project,
  readProject,
} from "./requirements.ts";
import { START_FILE, startScript } from "./start-script.ts";
import { closeUv, findPython, openUv, type Uv } from "./uv.ts";

const SOURCE = "source";

/** A project in a folder of a commit. */
export interface GitProject {
  commit: TreePackage;
  folder: string;
  extras: string[];
}

interface Listed {
  path: string;
  size: number;
  executable: boolean;
}

function filesIn(folder: string): Listed[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.flatMap((entry) => {
    const place = join(entry.parentPath, entry.name);
    const path = relative(folder, place).replaceAll(sep, "/");
    if (!entry.isFile() || isLitter(path)) {
      return [];
    }
    const { size, mode } = statSync(place);
    return [{ path, size, executable: (mode & 0o111) !== 0 }];
  });
}

function sizeOf(sizes: number[]): Pick<PackageTree, "files" | "bytes"> {
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  const { files, totalBytes } = TREE_PROFILE;
  if (sizes.length > files || bytes > totalBytes) {
    const message = `They come to more than ${count(files, "file")} or ${byteSize(totalBytes)}.`;
    throw new Refusal("limit-exceeded", message, "Ask its author to depend on less.");
  }
  return { files: sizes.length, bytes };
}

/** Like uvx, it turns to a newer Python when the usual one is too old. */
async function lockFor(
  uv: Uv,
  tool: PythonTool,
  { requirements, python: range }: Project,
  pins: PinnedDependency[],
): Promise<Awaited<ReturnType<typeof lockWheels>> & { python: string; days: number }> {
  const days = minimumAgeDays(readSettings());
  async function lockWith(request: string | undefined): ReturnType<typeof lockFor> {
    const python = await findPython(uv, request);
    return { python, days, ...(await lockWheels(uv, { requirements, python, days, pins })) };
  }
  return lockWith(tool.python ?? range).catch((error: unknown) => {
    const newer = error instanceof Refusal && /Python ?(>=[\d.]*\d)/.exec(error.message)?.[1];
    if (!newer || tool.python !== undefined) {
      throw error;
    }
    return lockWith(newer);
  });
}

function installedIn(site: string): Set<string> {
  const folders = namesIn(site).map((name) => /^(.+)-([^-]+)\.dist-info$/.exec(name) ?? []);
  return new Set(folders.map(([, name = "", version]) => `${canonicalName(name)} ${version}`));
}

/** What uvx would install. `pins` choose among the versions that fit. It runs no package's code. */
export async function resolvePython(
  tool: PythonTool,
  access: Access,
  pins: PinnedDependency[] = [],
  git?: GitProject,
): Promise<PackageTree> {
  const uv = openUv(access);
  try {
    const source = git && (await commitFiles(git.commit, access));
    const own =
      git && source
        ? readProject(source, git.folder, git.extras)
        : { name: nameIn(tool.spec), requirements: [checkedRequirement(tool.spec)] };
    const requirements = [...own.requirements, ...tool.also.map(checkedRequirement)];
    const locked = pins.filter(({ path }) => path.startsWith(`${SITE}/`));
    const lock = await lockFor(uv, tool, { ...own, requirements }, locked);
    const site = await installWheels(uv, lock.packages, lock.python);
    const files = filesIn(site);
    const program = tool.program ?? own.name;
    const hasProgram = files.some(({ path }) => path.replace(/\.exe$/, "") === `bin/${program}`);
    if (!/^\w[\w.-]*$/.test(program) || (git === undefined && !hasProgram)) {
      throw notSealable(`${own.name} has no program ${program}.`);
    }
    const installed = installedIn(site);
    const wheels = lock.packages.map(({ marker, ...each }) => {
      const isHere = marker === undefined || installed.has(`${each.name} ${each.version}`);
      return isHere ? each : { ...each, otherPlatform: true };
    });
    const packages = [...(git ? [git.commit] : []), ...withLockedOthers(wheels, locked)];
    keepSite(wheelsHere(packages), lock.python, site, files);
    const sources = [...(source?.files.values() ?? [])].map(({ bytes }) => bytes.length);
    return {
      kind: "python",
      packages,
      ...sizeOf([...files.map(({ size }) => size), ...sources]),
      minimumAgeDays: lock.days,
      heldBack: lock.heldBack,
      start: {
        interpreter: [lock.python, "-S"],
        file: START_FILE,
        runnerArguments: tool.runnerArguments,
      },
      python: { program, project: git && childPath(SOURCE, git.folder) },
    };
  } finally {
    closeUv(uv);
  }
}

/** A teammate's older Python may need more packages. They keep the hash the same, and lie unused. */
function withLockedOthers(wheels: TreePackage[], locked: PinnedDependency[]): TreePackage[] {
  const key = ({ path, name, version }: PinnedDependency): string => `${path} ${name} ${version}`;
  const found = new Map(wheels.map((each) => [key(each), each]));
  const known = new Set(locked.map(key));
  return wheels.every((each) => known.has(key(each)))
    ? locked.map((pin) => found.get(key(pin)) ?? { ...pin, otherPlatform: true })
    : wheels;
}

function wheelsHere(packages: TreePackage[]): TreePackage[] {
  return packages.filter((each) => each.path.startsWith(SITE) && !each.otherPlatform);
}

/** Installs a tree's wheels into the cache, unless they are there. It runs no package's code. */
export async function fetchWheels(
  { packages, start }: PackageTree,
  access: Access,
): Promise<KeptFile[]> {
  const [wheels, python = ""] = [wheelsHere(packages), start?.interpreter[0]];
  const kept = keptSite(wheels, python);
  if (kept !== undefined) {
    return kept;
  }
  const uv = openUv(access);
  try {
    const site = await installWheels(uv, wheels, python);
    return keepSite(wheels, python, site, filesIn(site));
  } finally {
    closeUv(uv);
  }
}

/** The files of a tree, each wheel checked against its pin. */
export async function* unpackPython(
  tree: PackageTree,
  access: Access,
): AsyncGenerator<UnhashedFile> {
  const { packages, python } = tree;
  for (const file of await fetchWheels(tree, access)) {
    const path = `${SITE}/${file.path.normalize("NFC")}`;
    yield { path, bytes: keptBytes(file), executable: file.executable };
  }
  for (const commit of packages.filter(({ path }) => path === "commit")) {
    for (const file of (await commitFiles(commit, access)).files.values()) {
      yield { ...file, path: `${SOURCE}/${file.path}` };
    }
  }
  const bytes = Buffer.from(startScript(python?.program ?? "", python?.project));
  yield { path: START_FILE, bytes, executable: false };
}
