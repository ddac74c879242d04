import { posix } from "node:path";
import type { Omission } from "../../../../shared/extension.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { PACKAGE_JSON, type PackageJson } from "../node-package.ts";
import type { Import, ImportGraph } from "./imports.ts";
import { DEPENDENCIES } from "./names.ts";
import type { Files } from "./resolve.ts";

const LIFECYCLE_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];
const MAX_SPECIFIER = 80;

const NOT_SEALED = "A module can load only sealed files, so this import fails when it is reached.";

const REASONS: Record<Import["type"], string> = {
  package: `That package is not installed or not a dependency. ${NOT_SEALED}`,
  unresolved: `It is not a regular file that can be sealed with the plugin. ${NOT_SEALED}`,
  computed: "What it names is known only when it runs, and loads only if it is among these files.",
  unreadable: "The file could not be read as a script, so nothing that it imports was sealed.",
  unsupported: "Plugseal does not supply this part of the SDK, so the plugin fails to load.",
};

/** Only running a module tells what it defines, so these go by how it is usually written. */
const DEFINITIONS: [pattern: RegExp, part: string, reason: string][] = [
  [/\bkind:\s*["']daemon["']/, "daemon kind", "Only tool and prompt plugins are run."],
  [/\bkind:\s*["']mcp["']/, "mcp kind", "Only tool and prompt plugins are run."],
  [/\bevents\.publish\(/, "events", "Plugseal carries no events of plugins."],
  [/\bid:\s*["']codework\./, "codework. id", "That prefix is reserved, so the plugin is refused."],
];

function isSealed(files: Files, from: string, name: string): boolean {
  const folder = posix.dirname(from);
  const isHere = files.isFile(posix.join(folder, DEPENDENCIES, name, PACKAGE_JSON));
  return isHere || (folder !== "." && isSealed(files, folder, name));
}

function importOmissions(files: Files, { imports }: ImportGraph): Omission[] {
  const open = imports.filter(
    (each) => each.type !== "package" || !isSealed(files, each.from, each.name),
  );
  const omissions = open.map(({ type, from, specifier }) => {
    const part = type === "unreadable" ? "imports" : `import ${specifier.slice(0, MAX_SPECIFIER)}`;
    return { part, file: from, reason: REASONS[type] };
  });
  return [...new Map(omissions.map((each) => [`${each.file} ${each.part}`, each])).values()];
}

function definitionOmissions(files: Files, graph: ImportGraph): Omission[] {
  return [...graph.files].flatMap((file) => {
    const text = files.textOf(file) ?? "";
    const found = DEFINITIONS.filter(([pattern]) => pattern.test(text));
    return found.map(([, part, reason]) => ({ part, file, reason }));
  });
}

function packageOmissions(snapshot: Snapshot, json: PackageJson | undefined): Omission[] {
  const scripts = LIFECYCLE_SCRIPTS.filter((name) => json?.scripts.includes(name));
  const addOns = [...snapshot.files.keys()].filter((path) => path.endsWith(".node"));
  return [
    ...scripts.map((name) => {
      return { part: `${name} script`, file: PACKAGE_JSON, reason: "No install script is run." };
    }),
    ...addOns.map((file) => {
      return { part: "native add-on", file, reason: "Only scripts and JSON are loaded." };
    }),
  ];
}

export function omissionsOf(
  snapshot: Snapshot,
  files: Files,
  graph: ImportGraph,
  json: PackageJson | undefined,
): Omission[] {
  return [
    ...importOmissions(files, graph),
    ...definitionOmissions(files, graph),
    ...packageOmissions(snapshot, json),
  ];
}
