import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import { type Entry, entriesOf, type Fault, faultAt, wordsOf } from "../../base/config/fault.ts";
import { type JsonPath, quoteName } from "../../base/config/problem.ts";
import { whyNotPortable } from "../../base/snapshot/portable-name.ts";
import { DEFAULT_ENTRY } from "./program.ts";
import { toolSchemaFaults } from "./tool-schema-rules.ts";
import { majorOf, npmRange } from "./versions.ts";

/** Plugseal follows the contract of Cortex 0.x, and cannot know what a later major promises. */
const CORTEX_MAJOR = 0;

interface Named {
  path: JsonPath;
  name: unknown;
}

function tableOf({ fields }: Entry, key: string): Entry {
  return { path: [key], fields: isObject(fields[key]) ? fields[key] : {} };
}

function named({ path, fields }: Entry, key: string): Named {
  return { path: [...path, key], name: fields[key] };
}

/** Names are looked up in any letter case. */
function repeats(names: Named[], message: string): Fault[] {
  const seen = new Set<string>();
  const faults: Fault[] = [];
  for (const { path, name } of names) {
    if (typeof name !== "string") {
      continue;
    }
    if (seen.has(name.toLowerCase())) {
      faults.push({ path, message, fix: `Use ${quoteName(name)} only once, in any letter case.` });
    }
    seen.add(name.toLowerCase());
  }
  return faults;
}

function* identityFaults(plugin: Entry): Iterable<Fault> {
  const { id, name, min_cortex_version: minimum } = plugin.fields;
  const flaw = typeof id === "string" ? whyNotPortable(id) : undefined;
  if (flaw !== undefined) {
    yield faultAt(plugin, "id", `The id names a folder, but ${flaw}.`, "Choose another.");
  }
  if (typeof name === "string" && name.trim() === "") {
    yield faultAt(plugin, "name", "The name is blank.", "Give the plugin a name.");
  }
  for (const key of ["version", "min_cortex_version"]) {
    const version = plugin.fields[key];
    if (typeof version === "string" && majorOf(version) === undefined) {
      const fix = 'Write three numbers, such as "0.1.0".';
      yield faultAt(plugin, key, "This is not a semantic version.", fix);
    }
  }
  if (typeof minimum === "string" && (majorOf(minimum) ?? 0) > CORTEX_MAJOR) {
    const fix = `Plugseal runs plugins for Cortex ${CORTEX_MAJOR}.x. Use a release of the plugin for that.`;
    yield faultAt(plugin, "min_cortex_version", "Plugin requires a newer Cortex CLI", fix);
  }
}

function* entrypointFaults(runtime: Entry): Iterable<Fault> {
  const { kind = "wasm", entrypoint = DEFAULT_ENTRY } = runtime.fields;
  if (typeof entrypoint !== "string" || (kind !== "wasm" && kind !== "node")) {
    return;
  }
  const ending = kind === "node" ? ".mjs" : ".wasm";
  const isPlain = (part: string): boolean =>
    !["", ".", ".."].includes(part) && !part.includes("\\") && whyNotPortable(part) === undefined;
  if (!entrypoint.split("/").every(isPlain)) {
    const message = "The entrypoint is not a plain path within the package.";
    const fix = `Write it like "dist/plugin${ending}": relative, without ./, .. or a backslash.`;
    yield faultAt(runtime, "entrypoint", message, fix);
  } else if (!entrypoint.endsWith(ending)) {
    const fix = `With kind = "${kind}", name a ${ending} file.`;
    yield faultAt(runtime, "entrypoint", "Entrypoint extension does not match runtime", fix);
  }
}

function commandFaults(commands: Entry[]): Fault[] {
  const names = commands.flatMap((command) => [
    named(command, "name"),
    ...(wordsOf(command, "aliases") ?? []).map((name, index) => ({
      path: [...command.path, "aliases", index],
      name,
    })),
  ]);
  return repeats(names, "Duplicate command or alias");
}

function* hookFaults(hooks: Entry[]): Iterable<Fault> {
  for (const hook of hooks) {
    const { pattern } = hook.fields;
    if (typeof pattern === "string" && pattern.indexOf("*") !== pattern.lastIndexOf("*")) {
      const fix = "Keep one, or write a hook for each pattern.";
      yield faultAt(hook, "pattern", "A pattern has at most one *.", fix);
    }
  }
}

function* toolFaults(tools: Entry[]): Iterable<Fault> {
  const names = tools.map((tool) => named(tool, "name"));
  yield* repeats(names, "Duplicate tool");
  for (const { path, fields } of tools) {
    yield* toolSchemaFaults(fields.input_schema, [...path, "input_schema"]);
  }
}

function* dependencyFaults(dependencies: Entry[], ownId: string): Iterable<Fault> {
  const ids = dependencies.map((dependency) => named(dependency, "id"));
  yield* repeats(ids, "The dependency is listed twice.");
  for (const dependency of dependencies) {
    const { id, version } = dependency.fields;
    if (typeof id === "string" && id.toLowerCase() === ownId.toLowerCase()) {
      yield faultAt(dependency, "id", "Dependency cycle", "Remove it: this is the plugin itself.");
    }
    if (typeof version === "string" && npmRange(version) === undefined) {
      const fix = 'Write it as Cargo does, such as "1.2", ">=1.2, <2" or "*".';
      yield faultAt(dependency, "version", "This is not a range of versions.", fix);
    }
  }
}

/** The rules that the schema cannot state. Each passes over a value of the wrong type. */
export function ruleFaults(manifest: JsonObject): Fault[] {
  const root = { path: [], fields: manifest };
  const plugin = tableOf(root, "plugin");
  const ownId = typeof plugin.fields.id === "string" ? plugin.fields.id : "";
  return [
    ...identityFaults(plugin),
    ...entrypointFaults(tableOf(root, "runtime")),
    ...commandFaults(entriesOf(root, "commands")),
    ...hookFaults(entriesOf(root, "hooks")),
    ...toolFaults(entriesOf(root, "tools")),
    ...dependencyFaults(entriesOf(root, "dependencies"), ownId),
  ];
}
