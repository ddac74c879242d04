import { lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { isObject } from "../../../../shared/json-object.ts";
import { ifJson } from "../../base/config/if-json.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { isLitter } from "../../base/snapshot/litter.ts";
import { foldName } from "../../base/snapshot/portable-name.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import { isCodePlace } from "../../formats/code-places.ts";
import { foldersAbove } from "../../formats/paths.ts";

/** What was written to a delivered folder. Paths start there. */
export interface Listing {
  files: string[];
  /** For a whole plugin, which no agent searches for skills: where its manifest has Markdown. */
  promptPlaces?: string[];
}

/** What would load a path that was not delivered. */
export interface Loaders {
  /** Goes by the path alone, so it also serves inside a new folder. */
  agent(path: string): boolean;
  /** For a path in a delivered folder. */
  anything(path: string): boolean;
  /** How many levels of a new folder an agent looks into. */
  reach(path: string): number;
}

/** Codex stops at six levels, and other agents do not stop. */
const ANY_DEPTH = 32;
const PROMPT_FOLDERS = ["commands", "agents", "output-styles"];
const MANIFEST = /^(.*\/|)\.[a-z]+-plugin\/plugin\.json$|^(?:plugin|gemini-extension)\.json$/s;
const MANIFEST_FOLDER = /(?:^|\/)\.[a-z]+-plugin(?:\/[^/]+)?$/;
const SKILL = /(?:^|\/)skill\.md$/;
/** Each makes a plugin of its folder, declares servers, or is read with the files beside it. */
const BESIDE_SKILL = [
  /^(?:plugin|gemini-extension|\.mcp)\.json$/,
  MANIFEST_FOLDER,
  /(?:^|\/)(?:claude|agents|gemini)(?:\.local|\.override)?\.md$/,
];
const SKILL_SETTINGS = "agents/openai.yaml";

const PYTHON_MODULE = /(?:^|\/)[^./][^/]*\.(?:py|pyw|pyd|so|pth)$/;
const PYTHON_AT_START = /^(?:site|user)customize(?:\.|$)/;
const NODE_MODULE = /\.(?:[cm]?[jt]sx?|node)$/;
/** Bun, Deno and tsx take a module to preload, or a map of imports, from these. */
const RUNNER_SETTINGS = /^(?:bunfig\.toml|deno\.jsonc?|[jt]sconfig\.json)$/;

function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

function smallText(path: string): string | undefined {
  const stats = ifReachable(() => lstatSync(path));
  const isSmall = stats?.isFile() && stats.size <= MIB;
  return isSmall ? ifReachable(() => readFileSync(path, "utf8")) : undefined;
}

function isFolder(path: string): boolean {
  return ifReachable(() => statSync(path))?.isDirectory() ?? false;
}

/** Python looks beside a script first, so any module there can stand in for one that it imports. */
function pythonTest(root: string, files: string[]): (path: string) => boolean {
  let folders: Set<string> | undefined;
  const isPython = (path: string): boolean =>
    /\.pyw?$/i.test(path) ||
    (posix.extname(path) === "" &&
      /^#!.*(?:python|\buv\b)/.test(smallText(join(root, path)) ?? ""));
  const isPackage = (path: string): boolean =>
    !/(?:^|\/)node_modules$/.test(path) &&
    (ifReachable(() => readdirSync(join(root, path))) ?? []).some((name) =>
      foldName(name).startsWith("__init__."),
    );
  return (path) => {
    const folded = foldName(path);
    if (PYTHON_AT_START.test(posix.basename(folded))) {
      return true;
    }
    if (!PYTHON_MODULE.test(folded) && !isPackage(path)) {
      return false;
    }
    folders ??= new Set(files.filter(isPython).map(foldName).flatMap(foldersAbove));
    return folders.has(folderOf(folded));
  };
}

/** `npm install` writes one too, which only lists dependencies. */
function redirects(packageFile: string, hasIndex: boolean): boolean {
  const manifest = ifJson(smallText(packageFile) ?? "");
  if (!isObject(manifest)) {
    return true;
  }
  const { main = "index.js", imports, exports } = manifest;
  return imports !== undefined || exports !== undefined || (hasIndex && main !== "index.js");
}

/** For `./x`, Node.js takes the first of the file `x`, `x.js`, `x.json`, `x.node` and the folder. */
function nodeTest(root: string, delivered: string[]): (path: string) => boolean {
  const stem = (path: string): string => path.replace(/\.\w+$/, "");
  const scripts = delivered.filter((path) => NODE_MODULE.test(path));
  const modules = [...scripts, ...delivered.filter((path) => path.endsWith(".json"))];
  const packages = new Set(
    modules.filter((path) => /(?:^|\/)(?:index\.\w+|package\.json)$/.test(path)).map(folderOf),
  );
  const names = new Set([...modules.map(stem), ...packages]);
  const afterJson = new Set([
    ...scripts.filter((path) => !path.endsWith(".js")).map(stem),
    ...packages,
  ]);
  const folders = new Set(scripts.flatMap(foldersAbove));
  return (path) => {
    const folded = foldName(path);
    const [folder, name] = [folderOf(folded), posix.basename(folded)];
    if (name === "package.json") {
      return folders.has(folder) && redirects(join(root, path), packages.has(folder));
    }
    if (RUNNER_SETTINGS.test(name)) {
      return folders.has(folder);
    }
    const wins = name.endsWith(".json")
      ? afterJson.has(stem(folded))
      : names.has(folded.replace(NODE_MODULE, ""));
    return wins && !isFolder(join(root, path));
  };
}

/** Nothing asks for `bin/.DS_Store` by its name, but an agent does list `commands/._x.md`. */
function isIdleLitter(path: string): boolean {
  const name = posix.basename(path);
  return isLitter(name) && !/\.(?:md|[cm]?[jt]s)$/i.test(name);
}

/** Whether these paths make a plugin of their folder, or of one inside it. */
export function holdsPlugin(paths: string[]): boolean {
  return paths.map(foldName).some((path) => MANIFEST.test(path) || MANIFEST_FOLDER.test(path));
}

/** Tells what the agent or an interpreter would load, of what was added to the folder `root`. */
export function loadersOf(root: string, { files, promptPlaces }: Listing): Loaders {
  const delivered = files.map(foldName);
  const manifests = delivered.flatMap((path) => {
    const match = MANIFEST.exec(path);
    return match === null ? [] : [match[1] ?? ""];
  });
  const plugins = [...new Set(manifests)];
  const places = [
    ...plugins.flatMap((plugin) => PROMPT_FOLDERS.map((name) => `${plugin}${name}`)),
    ...(promptPlaces ?? []),
  ].map((place) => foldName(posix.join("/", place, "/")));
  const skills = delivered.filter((path) => SKILL.test(path)).map(folderOf);
  const settings = new Set(skills.map((skill) => posix.join(skill, SKILL_SETTINGS)));
  const interpreters = [pythonTest(root, files), nodeTest(root, delivered)];

  function agent(path: string): boolean {
    if (isIdleLitter(path)) {
      return false;
    }
    const folded = foldName(path);
    return (
      SKILL.test(folded) ||
      settings.has(folded) ||
      (folded.endsWith(".md") && places.some((place) => `/${folded}/`.startsWith(place))) ||
      plugins.some(
        (plugin) => folded.startsWith(plugin) && isCodePlace(folded.slice(plugin.length)),
      )
    );
  }

  function reach(path: string): number {
    const folder = `/${foldName(path)}/`;
    const hasPrompts = places.some((place) => folder.startsWith(place) || place.startsWith(folder));
    if (promptPlaces === undefined || hasPrompts) {
      return ANY_DEPTH;
    }
    return folder.endsWith("/skills/") ? 2 : 1;
  }

  return {
    agent,
    reach,
    anything: (path) =>
      agent(path) ||
      (!isIdleLitter(path) && BESIDE_SKILL.some((pattern) => pattern.test(foldName(path)))) ||
      interpreters.some((loads) => loads(path)),
  };
}
