import type { Fault } from "../../base/config/fault.ts";
import { quoteName } from "../../base/config/problem.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import type { ReadContext } from "../reader.ts";
import type { ManifestServer, PluginManifest } from "./manifest.ts";
import { BUILT_IN_TOOLS } from "./permissions.ts";
import { hasScript, scriptsOf } from "./server-code.ts";

const LOOKS_INTERPOLATED = /\$[{(A-Z_]|%[A-Z_]{2,64}%|^~\//;

function folderWarnings({ id }: PluginManifest, { mode, folderName }: ReadContext): Fault[] {
  if (mode === "file" || id === folderName) {
    return [];
  }
  const message = `The folder is named ${quoteName(folderName)}; the copy will be named "${id}".`;
  return [{ path: ["id"], message, fix: "Name the folder after the id before you publish it." }];
}

function skillToolWarnings({ skills = [], tools = [] }: PluginManifest): Fault[] {
  const known = new Set([...BUILT_IN_TOOLS, ...tools.map(({ name }) => name)]);
  return skills.flatMap((skill, index) =>
    (skill.tools ?? [])
      .filter((tool) => !known.has(tool))
      .map((tool) => ({
        path: ["skills", index, "tools"],
        message: `"${tool}" is neither a built-in tool nor an alias in this manifest.`,
        fix: "Check its spelling and letter case, or remove it.",
      })),
  );
}

function serverWarnings(server: ManifestServer, index: number, snapshot: Snapshot): Fault[] {
  const warnings = scriptsOf(server)
    .filter(({ path }) => !hasScript(snapshot, path))
    .map(({ field, path }) => ({
      path: ["mcp", index, ...field],
      message: `${quoteName(path)} is not in the package, so the server may not start.`,
      fix: "Add the file, or correct the path. Letter case matters.",
    }));
  for (const [position, argument] of (server.args ?? []).entries()) {
    if (LOOKS_INTERPOLATED.test(argument)) {
      warnings.push({
        path: ["mcp", index, "args", position],
        message: "The argument looks like a shell expansion, but is passed exactly as written.",
        fix: 'If the server needs a value from the user, declare it under "credentials".',
      });
    }
  }
  return warnings;
}

/** What the format allows, but an author probably did not mean. */
export function warningsOf(
  manifest: PluginManifest,
  snapshot: Snapshot,
  context: ReadContext,
): Fault[] {
  return [
    ...folderWarnings(manifest, context),
    ...skillToolWarnings(manifest),
    ...(manifest.mcp ?? []).flatMap((server, index) => serverWarnings(server, index, snapshot)),
  ];
}
