import type { Fault } from "../../base/config/fault.ts";
import { type JsonPath, quoteName } from "../../base/config/problem.ts";
import type { SnapshotFile } from "../../base/snapshot/snapshot.ts";
import { isPlugsealVariable } from "../environment.ts";
import type { DaloManifest, ManifestTool } from "./manifest-schema.ts";
import { INPUT_NAME, KEBAB, nameFaults, RUNTIME_VERSION, repeatFaults, VARIABLE } from "./names.ts";

/** The files of a plugin's own folder, by paths from that folder. */
export type PluginFiles = ReadonlyMap<string, SnapshotFile>;

const PLACEHOLDER = /^\$\{input\.([^}]*)\}$/;

/** The input that an argument stands for, if it is not literal. */
export function inputOf(argument: string): string | undefined {
  return PLACEHOLDER.exec(argument)?.[1];
}

/** The entry first, and each as a snapshot spells it. */
export function pathsOf({ entry, files = [] }: ManifestTool): string[] {
  return [entry, ...files].map((path) => path.normalize("NFC"));
}

function fieldOfPath(tool: JsonPath, index: number): JsonPath {
  return index === 0 ? [...tool, "entry"] : [...tool, "files", index - 1];
}

function* pathFaults(tool: ManifestTool, path: JsonPath): Iterable<Fault> {
  const paths = pathsOf(tool);
  for (const [index, file] of paths.entries()) {
    if (file.includes("\\") || file.split("/").some((step) => /^\.{0,2}$/.test(step))) {
      yield {
        path: fieldOfPath(path, index),
        message: `${quoteName(file)} is not a plain path inside the plugin's folder.`,
        fix: "Write it from that folder, with /, and with no . or .. among its steps.",
      };
    }
  }
  yield* repeatFaults(paths, (index) => fieldOfPath(path, index));
}

function* argumentFaults({ inputs = [], argv }: ManifestTool, path: JsonPath): Iterable<Fault> {
  const names = inputs.map(({ name }) => name);
  for (const [index, name] of names.entries()) {
    yield* nameFaults([...path, "inputs", index, "name"], name, INPUT_NAME);
  }
  yield* repeatFaults(names, (index) => [...path, "inputs", index, "name"]);

  const declared = new Set(names);
  for (const [index, argument] of argv.entries()) {
    const input = inputOf(argument);
    const at = [...path, "argv", index];
    if (input !== undefined && !declared.has(input)) {
      const message = `The tool has no input ${quoteName(input)}.`;
      yield { path: at, message, fix: "Declare it under [[tool.inputs]]." };
    } else if (input === undefined && argument.includes("${")) {
      const message = "Only a whole argument can stand for an input.";
      yield { path: at, message, fix: `Give "\${input.<name>}" as an argument of its own.` };
    } else if (argument.includes("\0")) {
      yield { path: at, message: "An argument cannot hold a NUL.", fix: "Remove it." };
    }
  }
}

function* environmentFaults({ env = [] }: ManifestTool, path: JsonPath): Iterable<Fault> {
  for (const [index, name] of env.entries()) {
    yield* nameFaults([...path, "env", index], name, VARIABLE);
    if (isPlugsealVariable(name)) {
      const message = "Plugseal's own variables are never passed to a tool.";
      yield { path: [...path, "env", index], message, fix: "Remove it." };
    }
  }
  yield* repeatFaults(env, (index) => [...path, "env", index]);
}

export function* toolFaults({ tool: tools = [] }: DaloManifest): Iterable<Fault> {
  for (const [index, tool] of tools.entries()) {
    const path = ["tool", index];
    yield* nameFaults([...path, "id"], tool.id, KEBAB);
    yield* nameFaults([...path, "runtime_version"], tool.runtime_version, RUNTIME_VERSION);
    yield* pathFaults(tool, path);
    yield* argumentFaults(tool, path);
    yield* environmentFaults(tool, path);
  }
  const ids = tools.map(({ id }) => id);
  yield* repeatFaults(ids, (index) => ["tool", index, "id"]);
}

/** Windows keeps no such bit, so there every installed copy would be invalid. */
function lacksExecuteBit({ executable }: { executable: boolean }): boolean {
  return !executable && process.platform !== "win32";
}

export function* toolFileFaults(manifest: DaloManifest, files: PluginFiles): Iterable<Fault> {
  for (const [position, tool] of (manifest.tool ?? []).entries()) {
    for (const [index, name] of pathsOf(tool).entries()) {
      const path = fieldOfPath(["tool", position], index);
      const file = files.get(name);
      if (file === undefined) {
        const message = `The plugin's folder has no file ${quoteName(name)}.`;
        yield { path, message, fix: "Add the file, or correct the path and its letter case." };
      } else if (index === 0 && tool.runtime === "executable" && lacksExecuteBit(file)) {
        const message = `${quoteName(name)} is not executable.`;
        yield { path, message, fix: "Set its execute bit, with chmod +x." };
      }
    }
  }
}
