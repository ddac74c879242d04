import { mkdirSync } from "node:fs";
import { dirname, extname, join, resolve } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { CompiledProgram } from "../../../../shared/program.ts";
import { replaceFile } from "../../base/files/replace-file.ts";
import { createSnapshot, type Snapshot } from "../../base/snapshot/snapshot.ts";
import { readCaptured } from "../../formats/package.ts";
import { manifestFile } from "../../formats/reader.ts";
import { type CompileOptions, compile } from "./compile.ts";
import { openProject, type Project } from "./project.ts";

export interface BuildOptions extends CompileOptions {
  /** The file to write instead of the entrypoint. */
  output?: string;
}

export interface Built {
  id: string;
  runtime: CompiledProgram["type"];
  artifact: string;
  bytes: number;
}

function declaredProgram({
  format,
  manifest,
  snapshot,
  folderName,
}: Project): Promise<CompiledProgram> {
  if (format.programToBuild === undefined) {
    const message = `${folderName} is a ${format.label}, which has nothing to build.`;
    throw new Refusal("unsupported-format", message, suggest("Check it as it is.", "validate"));
  }
  return format.programToBuild(manifestFile(snapshot, manifest.path));
}

function artifactPath(
  folder: string,
  { entry }: CompiledProgram,
  output: string | undefined,
): string {
  if (output === undefined) {
    return join(folder, entry);
  }
  if (extname(output) !== extname(entry)) {
    const message = `The output must be a file whose name ends in ${extname(entry)}.`;
    throw new Refusal("usage", message, `Leave it out to write ${entry} in the plugin's folder.`);
  }
  return resolve(output);
}

function withFile(snapshot: Snapshot, path: string, bytes: Uint8Array): Snapshot {
  const others = [...snapshot.files.values()].filter((file) => file.path !== path);
  return createSnapshot([...others, { path, bytes, executable: false }], [...snapshot.leftOut]);
}

/** Replaces the last build only with one that makes a valid package. */
export async function buildProject(path: string, options: BuildOptions = {}): Promise<Built> {
  const project = await openProject(path);
  const program = await declaredProgram(project);
  const artifact = artifactPath(project.folder, program, options.output);
  const bytes = await compile(project.folder, program.type, options);

  const snapshot = withFile(project.snapshot, program.entry, bytes);
  const { folderName } = project;
  const { extension } = await readCaptured({ ...project, snapshot }, { folderName });
  mkdirSync(dirname(artifact), { recursive: true });
  replaceFile(artifact, Buffer.from(bytes));
  return { id: extension.id, runtime: program.type, artifact, bytes: bytes.length };
}
