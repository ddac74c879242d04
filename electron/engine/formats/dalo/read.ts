import { posix } from "node:path";
import {
  type Omission,
  type Permission,
  type Requirement,
  SEVERITY_ORDER,
} from "../../../../shared/extension.ts";
import type { Snapshot, SnapshotFile } from "../../base/snapshot/snapshot.ts";
import { pluginId } from "../id.ts";
import type { ReadContext, Reader, Reading } from "../reader.ts";
import { checkManifest } from "./check.ts";
import { compositeOf } from "./composite.ts";
import { refuseFaults } from "./document.ts";
import { packageHash } from "./hashes.ts";
import { needsFolder } from "./layout.ts";
import { readMembers } from "./members.ts";
import { filesBelow, type Part, type Plugin } from "./plugin.ts";
import { programParts } from "./programs.ts";
import { requiredPlugin } from "./reference.ts";
import { toolFileFaults } from "./tool-rules.ts";

/** For a folder that was put in a workspace by hand, with no word of its source. */
const UNKNOWN_SOURCE = "local";

const RUNS_TOOLS: Permission = {
  id: "tools.run",
  summary: "Can run its own programs on your computer",
  severity: "high",
};

const RUNS_HOOKS: Permission = {
  id: "hooks.run",
  summary: "Can run its own programs on your agent's events",
  severity: "high",
};

function openPlugin(snapshot: Snapshot, { manifestPath, placement }: ReadContext): Plugin {
  const root = posix.dirname(manifestPath);
  if (root === ".") {
    throw needsFolder();
  }
  const file = snapshot.files.get(manifestPath) as SnapshotFile;
  const { manifest, document } = checkManifest(file, posix.basename(root));
  const files = filesBelow(snapshot, root);
  refuseFaults(document, toolFileFaults(manifest, files));
  const sourceId = placement?.sourceId ?? UNKNOWN_SOURCE;
  const identity = `${sourceId}:${manifest.plugin.name}`;
  return { snapshot, manifest, document, sourceId, identity, root, files };
}

function permissionsOf({ manifest }: Plugin, parts: Part[]): Permission[] {
  const all = [
    ...(manifest.tool?.length ? [RUNS_TOOLS] : []),
    ...(manifest.hook?.length ? [RUNS_HOOKS] : []),
    ...parts.flatMap(({ permissions = [] }) => permissions),
  ];
  return [...new Set(all)].sort((a, b) => SEVERITY_ORDER[a.severity] - SEVERITY_ORDER[b.severity]);
}

function requirementsOf({ manifest, sourceId }: Plugin): Requirement[] {
  return (manifest.plugin.requires ?? []).map(({ ref, requirement }) => {
    const { source, selector } = requiredPlugin(ref, sourceId);
    const identity = `${source}:${selector}`;
    return { id: pluginId(selector), identity, optional: requirement === "optional" };
  });
}

function manifestOmissions({ manifest, document: { file } }: Plugin): Omission[] {
  const providers = Object.keys(manifest.providers ?? {}).map((name) => ({
    part: `[providers.${name}]`,
    file,
    reason: "Settings for one provider are never applied.",
  }));
  const versions = (manifest.tool ?? [])
    .filter((tool) => tool.runtime_version !== undefined)
    .map(({ id }) => ({
      part: `runtime_version of the tool ${id}`,
      file,
      reason: "It is shown, and the version that is installed is not held against it.",
    }));
  return [...providers, ...versions];
}

export const readDalo: Reader = (snapshot: Snapshot, context: ReadContext): Reading => {
  const plugin = openPlugin(snapshot, context);
  const { identity, sourceId } = plugin;
  const { name, description, version, id: stableId } = plugin.manifest.plugin;
  const members = readMembers(plugin);
  const parts = [...members.parts, ...programParts(plugin)];
  const hash = packageHash(plugin.files);
  return {
    kind: "plugin",
    format: "dalo",
    id: pluginId(name),
    identity,
    stableId,
    placement: { ...context.placement, sourceId },
    name,
    description: description.trim(),
    derived: [],
    version,
    manifestPath: context.manifestPath,
    metadata: [{ key: "package_hash", value: hash }],
    signature: { status: "unsigned" },
    permissions: permissionsOf(plugin, parts),
    contributions: parts.map(({ contribution }) => contribution),
    requires: requirementsOf(plugin),
    bundle: compositeOf(plugin, hash),
    boundaries: parts.map(({ boundary }) => boundary),
    omissions: [
      ...[members, ...parts].flatMap(({ omissions = [] }) => omissions),
      ...manifestOmissions(plugin),
    ],
    warnings: [members, ...parts].flatMap(({ warnings = [] }) => warnings),
  };
};
