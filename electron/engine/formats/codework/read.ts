import { posix } from "node:path";
import { quoteWord } from "../../../../shared/command-line.ts";
import type {
  BoundaryDeclaration,
  MetadataEntry,
  Placement,
} from "../../../../shared/extension.ts";
import { refuseProblems } from "../../../../shared/failure.ts";
import type { ModuleProgram } from "../../../../shared/program.ts";
import { count } from "../../../../shared/wording.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { pluginId } from "../id.ts";
import { idOfScript, isScript, PACKAGE_JSON } from "../node-package.ts";
import type { ReadContext, Reader, Reading } from "../reader.ts";
import { followImports, loadLexer } from "./imports.ts";
import { omissionsOf } from "./omissions.ts";
import { type Files, filesOf, packageJsonAt, resolveEntry } from "./resolve.ts";

const TIMEOUT_MS = 30_000;
const DEPENDENCY_ROOT = /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\/package\.json$/;
const WRITTEN_ID = /\bid:\s*["'`](?:[a-z0-9-]+\.){2}[a-z0-9-]+["'`]/;
const FIRST_COMMENT = /^\s*(?:\/\/+|\/\*+\s*\*?)[ \t]*([A-Z][^\n*]*)/;

function dependenciesOf(snapshot: Snapshot, files: Files): MetadataEntry[] {
  return [...snapshot.files.keys()].flatMap((path) => {
    const folder = DEPENDENCY_ROOT.exec(path)?.[1];
    if (folder === undefined) {
      return [];
    }
    const { name = posix.basename(folder), version } = packageJsonAt(files, folder) ?? {};
    return [{ key: folder, value: version === undefined ? name : `${name}@${version}` }];
  });
}

/**
 * Leaves out the options for ids that are plainly another plugin's, or changing those would end
 * this one's approval too.
 */
function optionsByOwnId(texts: string[], placement: Placement): ModuleProgram["optionsById"] {
  const spellsItsId = texts.some((text) => WRITTEN_ID.test(text));
  const addressed = Object.entries(placement.optionsById ?? {});
  return Object.fromEntries(
    addressed.filter(([id]) => !spellsItsId || texts.some((text) => text.includes(id))),
  );
}

function nativeCode(program: ModuleProgram, dependencies: MetadataEntry[]): BoundaryDeclaration {
  const { entry, options, optionsById } = program;
  const sealed = count(dependencies.length, "sealed dependency", "sealed dependencies");
  const versions = dependencies.map(({ value }) => value).join(", ");
  return {
    id: "native-code",
    kind: "native-code",
    summary: "Runs JavaScript that can use files and the network, and start programs.",
    details: [
      `Loads ${quoteWord(entry)} into a Node process`,
      ...(dependencies.length > 0 ? [`With ${sealed}: ${versions}`] : []),
      ...(Object.keys(options).length > 0 ? [`With the options ${JSON.stringify(options)}`] : []),
      ...Object.entries(optionsById).map(
        ([id, each]) => `If its id is ${quoteWord(id)}, with the options ${JSON.stringify(each)}`,
      ),
    ],
    caveat: "It has no manifest. Only its code says which tools and prompts it adds.",
    codeIsSealed: true,
    declaration: { entry, options, optionsById },
  };
}

function entryOf(files: Files, manifestPath: string): string {
  const entry = isScript(manifestPath)
    ? manifestPath
    : resolveEntry(files, posix.dirname(manifestPath));
  if (!isScript(entry) || files.textOf(entry) === undefined) {
    const message = "It is not JavaScript or TypeScript in UTF-8.";
    const fix = "Name a .js or .ts file, and save it with that encoding.";
    throw refuseProblems("invalid-package", [{ file: entry, message, fix }]);
  }
  return entry;
}

function readCodeWork(snapshot: Snapshot, context: ReadContext): Reading {
  const { manifestPath, folderName, placement = {} } = context;
  const files = filesOf(snapshot);
  const entry = entryOf(files, manifestPath);
  const isPackage = posix.basename(manifestPath) === PACKAGE_JSON;
  const folder = isPackage ? posix.dirname(manifestPath) : undefined;
  const json = folder === undefined ? undefined : packageJsonAt(files, folder);
  const graph = followImports(files, [entry], folder);
  const texts = [...graph.files].map((path) => files.textOf(path) ?? "");
  const program: ModuleProgram = {
    type: "module",
    entry,
    timeoutMs: TIMEOUT_MS,
    options: placement.options ?? {},
    optionsById: optionsByOwnId(texts, placement),
  };
  const dependencies = dependenciesOf(snapshot, files);
  const name =
    json?.name ?? (isPackage ? folderName : idOfScript(posix.basename(entry), folderName));
  return {
    kind: "plugin",
    format: "codework",
    id: pluginId(name),
    // Options are read from the settings each time, and never remembered.
    placement: placement.module === undefined ? undefined : { module: placement.module },
    name,
    description: json?.description ?? FIRST_COMMENT.exec(texts[0] ?? "")?.[1]?.trim() ?? "",
    derived: [
      ...(json?.name === undefined ? ["name" as const] : []),
      ...(json?.description === undefined ? ["description" as const] : []),
    ],
    version: json?.version,
    manifestPath,
    metadata: dependencies,
    signature: { status: "unsigned" },
    permissions: [],
    contributions: [],
    program: { ...program, mayNotify: false },
    boundaries: [nativeCode(program, dependencies)],
    omissions: omissionsOf(snapshot, files, graph, json),
    warnings: [],
  };
}

export async function loadCodeWorkReader(): Promise<Reader> {
  await loadLexer();
  return readCodeWork;
}
