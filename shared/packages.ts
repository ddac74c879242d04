import type { Failure } from "./failure.ts";
import { byteSize, count } from "./wording.ts";

export const DAY_MS = 24 * 60 * 60 * 1000;
/** Up to so many packages are listed at once. Of more, a summary comes first. */
export const SHORT_LIST = 12;
const NAMED = 3;

/** One package of a server's tree. A commit and an image count as packages too. */
export interface TreePackage {
  /** Such as `node_modules/a/node_modules/b`, `site-packages/a`, `commit` or `image`. */
  path: string;
  name: string;
  version: string;
  integrity: string;
  /** The server or its plugin names it. Set for npm's only. */
  direct?: boolean;
  /** Absent where the registry does not say. */
  publishedAt?: string;
  /** What npm would have run on installing it, such as `postinstall: node build.js`. */
  skippedScripts?: string[];
  /** It is pinned for teammates on another system, and not unpacked here. */
  otherPlatform?: boolean;
}

/** What takes the place of a runner such as `npx`. */
export interface TreeStart {
  /** The interpreter and its options. Empty for a file that runs by itself. */
  interpreter: string[];
  /** Within the tree. */
  file: string;
  /** How many of the declared arguments were the runner's. */
  runnerArguments: number;
}

/** Even for a sealed script, these read settings in their folder that decide which code loads. */
export const READS_FOLDER = new Set(["bun", "deno", "tsx", "ts-node"]);

/** Which of those a tree starts, as its package or as the interpreter of that. */
export function folderReaderOf({
  interpreter: [program = ""],
  file,
}: TreeStart): string | undefined {
  const names = [program.split("/").at(-1), /^node_modules\/([^/]+)/.exec(file)?.[1]];
  return names.find((name) => READS_FOLDER.has(name ?? ""));
}

/** An argument that names something that can move, and what it is pinned to. */
export interface Replacement {
  index: number;
  from: string;
  to: string;
}

/** What a `uvx` command asks for. */
export interface PythonTool {
  spec: string;
  /** Of the argument that holds `spec`. */
  index: number;
  /** Without it, the program that is named after the package starts. */
  program?: string;
  also: string[];
  python?: string;
  runnerArguments: number;
}

/** All the packages that a server runs from. */
export interface PackageTree {
  /**
   * Absent for npm's, which `node` has beside the files of a commit. A `commit` alone or an `image`
   * has no files here: its runner fetches it.
   */
  kind?: "node" | "python" | "commit" | "image";
  packages: TreePackage[];
  files: number;
  bytes: number;
  minimumAgeDays: number;
  /** Newer releases of what the server names, which were too young, as `name@version`. */
  heldBack: string[];
  /** Absent where the packages are the dependencies of the plugin's own code. */
  start?: TreeStart;
  /** Bun starts the plugin's own code. */
  usesBun?: boolean;
  /** For a commit or an image. */
  replaces?: Replacement;
  /** Why a commit's dependencies are not pinned. */
  unpinned?: string;
  /** `project` is the folder of the tree that is built at each start. */
  python?: { program: string; project?: string };
}

export interface PackageChange {
  name: string;
  /** Its versions. Either list is empty for a package that comes or goes. */
  from: string[];
  to: string[];
}

export type Sealing =
  | {
      state: "sealed";
      tree: PackageTree;
      /** Set where another tree was approved before. */
      changes?: PackageChange[];
      /** The approved copy is damaged, and approving it again repairs that. */
      damaged?: boolean;
    }
  /** It can be approved, and then runs as it is declared. */
  | { state: "unsealable"; reason: string }
  /** It cannot be approved until its packages can be had. */
  | { state: "unavailable"; error: Failure }
  /** Nothing has looked for its packages yet, so its hash approves nothing. */
  | { state: "unfetched" }
  /** It was approved with no tree, and runs as it is declared. */
  | { state: "unsealed" };

/** False while a boundary's hash covers none of the packages that it would run. */
export function hashApproves(sealing: Sealing | undefined): boolean {
  return sealing?.state !== "unfetched" && sealing?.state !== "unavailable";
}

export interface SealingLine {
  text: string;
  isWarning?: boolean;
}

function ageOf({ publishedAt }: TreePackage, now: number): string {
  const days = Math.floor((now - Date.parse(publishedAt ?? "")) / DAY_MS);
  return Number.isNaN(days) ? "age unknown" : `${count(Math.max(0, days), "day")} old`;
}

function isRelease({ path }: TreePackage): boolean {
  return path !== "commit" && path !== "image";
}

export function packageLine(each: TreePackage, now: number = Date.now()): string {
  if (!isRelease(each)) {
    return `${each.name} at ${each.version}`;
  }
  const note = each.otherPlatform ? ", for another system" : "";
  return `${each.name} ${each.version}, ${ageOf(each, now)}${note}`;
}

export function changeLine({ name, from, to }: PackageChange): string {
  if (from.length === 0 || to.length === 0) {
    return `${name} ${[...from, ...to].join(", ")} is ${to.length === 0 ? "removed" : "added"}`;
  }
  return `${name} ${from.join(", ")} → ${to.join(", ")}`;
}

function pinLines({ kind, packages, unpinned }: PackageTree): SealingLine[] {
  return packages
    .filter((each) => !isRelease(each))
    .flatMap(({ path, name, version }): SealingLine[] => {
      const pinned = { text: `Pinned to the ${path} ${version} of ${name}, whatever its age.` };
      if (kind === "commit") {
        const text = `Its dependencies are not pinned, and it fetches them itself. ${unpinned}`;
        return [pinned, { text, isWarning: true }];
      }
      const built = { text: "That commit is built at each start, with the server's access." };
      return kind === "python" ? [pinned, built] : [pinned];
    });
}

function firstFew(packages: TreePackage[]): string {
  const named = packages
    .slice(0, NAMED)
    .map((each) => `${each.name} ${each.version} (${ageOf(each, Date.now())})`);
  const more = packages.length > NAMED ? [`and ${packages.length - NAMED} more`] : [];
  return [...named, ...more].join(", ");
}

/** What a person judges a long list by. */
function summaryLines(packages: TreePackage[]): SealingLine[] {
  const direct = packages.filter((each) => each.direct);
  const youngest = packages
    .filter((each) => each.publishedAt !== undefined && !each.otherPlatform)
    .sort((a, b) => Date.parse(b.publishedAt ?? "") - Date.parse(a.publishedAt ?? ""))
    .slice(0, NAMED);
  return [
    ...(direct.length > 0 ? [{ text: `It asks for ${firstFew(direct)}.` }] : []),
    ...(youngest.length > 0 ? [{ text: `Youngest: ${firstFew(youngest)}.` }] : []),
  ];
}

function treeLines(tree: PackageTree): SealingLine[] {
  const { packages, files, bytes, minimumAgeDays: days, heldBack } = tree;
  const size = `${count(files, "file")}, ${byteSize(bytes)}`;
  const undated = packages.filter((each) => isRelease(each) && !each.publishedAt).length;
  const rule = `No release younger than ${count(days, "day")} is taken.`;
  const reader = tree.start && folderReaderOf(tree.start);
  const steered = `Where it starts in the project, the settings there can decide which code ${reader} runs. Installed in Personal, it starts in its sealed copy.`;
  const warnings = [
    ...(reader ? [steered] : []),
    ...(undated > 0 ? [`The registry gives no date for ${count(undated, "package")}.`] : []),
    ...packages.flatMap(({ name, skippedScripts = [] }) =>
      skippedScripts.map((script) => `Not run, so ${name} may not work: ${script}`),
    ),
  ];
  return [
    {
      text: `Starts from ${count(packages.length, "sealed package")} (${size}), with no registry.`,
    },
    ...(packages.length > SHORT_LIST ? summaryLines(packages) : []),
    { text: days > 0 ? rule : "Releases of any age are taken, as your npm settings say." },
    ...heldBack.map((release) => ({ text: `${release} is held back until it is that old.` })),
    ...warnings.map((text) => ({ text, isWarning: true })),
  ];
}

/** What both front ends say above the list of packages. */
export function sealingLines(sealing: Sealing): SealingLine[] {
  const warning = (text: string): SealingLine[] => [{ text, isWarning: true }];
  switch (sealing.state) {
    case "unsealable":
      return warning(`Its packages cannot be sealed. ${sealing.reason}`);
    case "unavailable":
      return warning(`It cannot be approved until its packages are here. ${sealing.error.message}`);
    case "unfetched":
      return [{ text: "Its packages are downloaded, and shown, when you review it." }];
    case "unsealed":
      return warning("It was approved without sealed packages. Its next update seals them.");
    case "sealed":
      return [
        ...(sealing.damaged ? warning("Its sealed packages are damaged. Approve it again.") : []),
        ...pinLines(sealing.tree),
        ...(sealing.tree.replaces ? [] : treeLines(sealing.tree)),
      ];
  }
}
