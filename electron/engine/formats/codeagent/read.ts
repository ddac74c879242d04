import { commandLine } from "../../../../shared/command-line.ts";
import type { BoundaryDeclaration } from "../../../../shared/extension.ts";
import { refuseProblems } from "../../../../shared/failure.ts";
import { type Fault, toProblems } from "../../base/config/fault.ts";
import { quoteName } from "../../base/config/problem.ts";
import { canonicalHash } from "../../base/snapshot/hash.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { packagePath } from "../paths.ts";
import { manifestFile, type ReadContext, type Reader, type Reading } from "../reader.ts";
import { checkManifest } from "./check.ts";
import { contributionsOf, serverOf } from "./contributions.ts";
import { parseManifest } from "./document.ts";
import type { ManifestServer, PluginManifest } from "./manifest.ts";
import { describePermission, PERMISSION_IDS } from "./permissions.ts";
import { scriptsOf, sealCaveat } from "./server-code.ts";
import { warningsOf } from "./warnings.ts";

/** The places where a manifest depends on files that file mode would leave behind. */
function folderNeeds({ files = {}, mcp = [] }: PluginManifest): Fault[] {
  const fix = "Use Import folder, or give the path of the plugin's folder.";
  const needs: Fault[] = mcp.flatMap((server, index) =>
    scriptsOf(server).map(({ field, path }) => ({
      path: ["mcp", index, ...field],
      message: `The server needs ${quoteName(path)} beside the manifest, so use Import folder.`,
      fix,
    })),
  );
  if (Object.keys(files).length > 0) {
    const message = "The manifest lists other files, so use Import folder.";
    needs.push({ path: ["files"], message, fix });
  }
  return needs;
}

function boundaryOf(server: ManifestServer, snapshot: Snapshot): BoundaryDeclaration {
  const { name, credentials } = serverOf(server);
  const caveat = sealCaveat(server, (word) => snapshot.files.has(packagePath(word) ?? ""));
  return {
    id: `mcp:${name}`,
    kind: "mcp",
    summary: `Starts the MCP server "${name}", a program on your computer.`,
    details: [
      commandLine([server.command, ...(server.args ?? [])]),
      ...credentials.map((credential) => `Receives the credential ${credential.name}`),
    ],
    ...(caveat === undefined ? {} : { caveat }),
    codeIsSealed: caveat === undefined,
    declaration: server,
  };
}

export const readCodeAgent: Reader = (snapshot: Snapshot, context: ReadContext): Reading => {
  const { manifestPath, mode, inPlace, folderName } = context;
  const document = parseManifest(manifestPath, manifestFile(snapshot, manifestPath).bytes);
  const surroundings = { snapshot, directoryName: inPlace ? folderName : undefined };
  const checked = checkManifest(document, mode === "folder" ? surroundings : {});
  const { manifest, signature } = checked;
  if (manifest === undefined) {
    throw refuseProblems("invalid-package", checked.problems);
  }
  const needs = mode === "file" ? folderNeeds(manifest) : [];
  if (needs.length > 0) {
    throw refuseProblems("needs-folder", toProblems(document, needs));
  }
  const declared = PERMISSION_IDS.filter((id) => manifest.permissions?.includes(id));
  return {
    kind: "plugin",
    format: "codeagent",
    id: manifest.id,
    name: manifest.name,
    description: manifest.description,
    derived: [],
    version: manifest.version,
    ...(manifest.publisher === undefined ? {} : { publisher: manifest.publisher.name }),
    manifestPath,
    manifestDigest: canonicalHash(manifest),
    metadata: [],
    signature,
    permissions: declared.flatMap((id) => describePermission(id) ?? []),
    contributions: contributionsOf(manifest),
    boundaries: (manifest.mcp ?? []).map((server) => boundaryOf(server, snapshot)),
    omissions: [],
    warnings: toProblems(document, warningsOf(manifest, snapshot, context)),
  };
};
