import type { MetadataEntry, Omission, Requirement } from "../../../../shared/extension.ts";
import { refuseProblems } from "../../../../shared/failure.ts";
import type { CompiledProgram, ProgramHook } from "../../../../shared/program.ts";
import { toProblems } from "../../base/config/fault.ts";
import { quoteName } from "../../base/config/problem.ts";
import type { Snapshot, SnapshotFile } from "../../base/snapshot/snapshot.ts";
import type { ReadContext, Reader, Reading } from "../reader.ts";
import { checkArtifact } from "./artifact.ts";
import { boundariesOf } from "./boundaries.ts";
import { checkManifest } from "./check.ts";
import { commandHashOf } from "./command-hash.ts";
import type { CortexManifest } from "./manifest-schema.ts";
import { permissionsOf } from "./permissions.ts";
import { commandsOf, hooksOf, programOf, toolsOf } from "./program.ts";
import { settingOf } from "./settings.ts";
import { npmRange } from "./versions.ts";
import { warningsOf } from "./warnings.ts";

function metadataOf({ plugin, capabilities }: CortexManifest): MetadataEntry[] {
  const { authors, homepage, license, keywords, icon, min_cortex_version } = plugin;
  const fields = { authors, homepage, license, keywords, icon, min_cortex_version, capabilities };
  return Object.entries(fields)
    .map(([key, value = ""]) => ({ key, value: [value].flat().join(", ") }))
    .filter(({ value }) => value !== "");
}

function requirementsOf({ dependencies = [] }: CortexManifest): Requirement[] {
  return dependencies.map(({ id, version, optional = false }) => {
    const versions = npmRange(version);
    return versions === "*" ? { id, optional } : { id, versions, optional };
  });
}

function omissionsOf(hooks: ProgramHook[], file: string): Omission[] {
  const reason = "This lifecycle hook has no supported runtime producer, so nothing fires it.";
  return hooks
    .filter(({ point }) => point === undefined)
    .map(({ name }) => ({ part: `${name} hook`, file, reason }));
}

export const readCortex: Reader = (snapshot: Snapshot, context: ReadContext): Reading => {
  const { manifestPath } = context;
  const { manifest, document } = checkManifest(snapshot.files.get(manifestPath) as SnapshotFile);
  const program = programOf(manifest);
  if (context.mode === "file") {
    const message = `The plugin needs ${quoteName(program.entry)} beside the manifest, which cannot be taken alone.`;
    const fix = "Give the path of the plugin's folder or, in the app, use Import folder.";
    throw refuseProblems("needs-folder", [{ file: manifestPath, message, fix }]);
  }
  const hooks = hooksOf(manifest);
  const contributions = [...commandsOf(manifest), ...toolsOf(manifest), ...hooks];
  const handlers = contributions.map(({ handler }) => handler);
  const unbuilt = checkArtifact(program, handlers, snapshot);
  const warnings = toProblems(document, [...warningsOf(manifest, context)]);
  const { id, name, version, description = "" } = manifest.plugin;
  return {
    kind: "plugin",
    format: "cortex",
    id,
    name,
    description,
    derived: [],
    version,
    manifestPath,
    metadata: metadataOf(manifest),
    signature: { status: "unsigned" },
    permissions: permissionsOf(manifest, program),
    contributions,
    program,
    unbuilt,
    settings: Object.entries(manifest.config ?? {}).map(([key, each]) => settingOf(key, each)),
    requires: requirementsOf(manifest),
    surface: commandHashOf(manifest),
    boundaries: boundariesOf(program, hooks),
    omissions: omissionsOf(hooks, manifestPath),
    warnings: unbuilt === undefined ? warnings : [unbuilt, ...warnings],
  };
};

export function programIn(manifest: SnapshotFile): CompiledProgram {
  return programOf(checkManifest(manifest).manifest);
}
