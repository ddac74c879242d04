import { Refusal } from "../../../../shared/failure.ts";
import { isObject } from "../../../../shared/json-object.ts";
import { parseToml, type Table } from "../../base/config/toml-outline.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { childPath } from "../../base/snapshot/tree.ts";

const NAME = /^[a-z0-9][\w.-]*/i;
/** A name, extras, versions and a marker. It leaves no room for an option, a path or a URL. */
const REQUIREMENT =
  /^[a-z0-9][\w.-]* ?(?:\[[\w ,.-]*\] ?)?(?:[(<>=!~][\w ,.*+!<>=~()]*)?(?:;[\w ,.*<>=!~()'"]*)?$/i;
const LEGACY_BUILD = ["setuptools>=40.8.0"];

export function notSealable(message: string): Refusal {
  return new Refusal("invalid-source", message, "Name a package that an index has.");
}

/** As indexes spell it. */
export function canonicalName(text: string): string {
  return nameIn(text)
    .toLowerCase()
    .replace(/[-_.]+/g, "-");
}

export function nameIn(requirement: string): string {
  return NAME.exec(requirement)?.[0] ?? "";
}

/** It goes into a file that uv reads. `name@1.2` and `name@latest` are uvx's own forms. */
export function checkedRequirement(given: unknown): string {
  const text = String(given)
    .trim()
    .replace(/\s+/g, " ")
    .replace(/@latest$/, "")
    .replace(/@(?=v?\d)/, "==");
  if (text.length > 500 || !REQUIREMENT.test(text)) {
    throw notSealable(`${nameIn(text) || "A requirement"} is not a package of an index.`);
  }
  return text;
}

function tableAt(value: unknown): Table {
  return isObject(value) ? value : {};
}

function listAt(value: unknown): unknown[] {
  return [value ?? []].flat();
}

function pyprojectOf({ files }: Snapshot, folder: string): Table {
  const bytes = files.get(childPath(folder, "pyproject.toml"))?.bytes;
  try {
    return parseToml(new TextDecoder().decode(bytes));
  } catch {
    throw notSealable("Its pyproject.toml cannot be read.");
  }
}

export interface Project {
  name: string;
  python?: string;
  /** What it needs to be built and to run. */
  requirements: string[];
}

/** Refuses a project whose needs only its own code can tell. */
export function readProject(source: Snapshot, folder: string, extras: string[]): Project {
  const pyproject = pyprojectOf(source, folder);
  const project = tableAt(pyproject.project);
  const { name, "requires-python": python } = project;
  const needed = ["dependencies", ...(extras.length > 0 ? ["optional-dependencies"] : [])];
  if (typeof name !== "string" || needed.some((key) => listAt(project.dynamic).includes(key))) {
    throw notSealable("Only its build code can say what it needs.");
  }
  if (Object.keys(tableAt(tableAt(tableAt(pyproject.tool).uv).sources)).length > 0) {
    throw notSealable("It takes packages from sources of its own.");
  }
  const optional = Object.entries(tableAt(project["optional-dependencies"]))
    .filter(([extra]) => extras.map(canonicalName).includes(canonicalName(extra)))
    .flatMap(([, list]) => listAt(list));
  const toBuild = listAt(tableAt(pyproject["build-system"]).requires ?? LEGACY_BUILD);
  const requirements = [...listAt(project.dependencies), ...optional, ...toBuild].map(
    checkedRequirement,
  );
  if (requirements.some((each) => canonicalName(each) === canonicalName(name))) {
    throw notSealable("One of its extras includes another.");
  }
  if (listAt(project.dynamic).includes("version") && toBuild.some(readsHistory)) {
    throw notSealable("Its build reads its version from git's history.");
  }
  const isRange = typeof python === "string" && /^[<>=~!][\d .,*<>=~!]+$/.test(python);
  return { name, requirements, python: isRange ? python.replaceAll(" ", "") : undefined };
}

function readsHistory(requirement: unknown): boolean {
  return /scm|vcs|git|version|pdm/i.test(nameIn(String(requirement)));
}
