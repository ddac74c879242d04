import type {
  AgentContribution,
  BoundaryDeclaration,
  InstructionsContribution,
  SkillContribution,
} from "../../../../shared/extension.ts";
import { count } from "../../../../shared/wording.ts";
import { toProblems } from "../../base/config/fault.ts";
import { canonicalHash } from "../../base/snapshot/hash.ts";
import type { SnapshotFile } from "../../base/snapshot/snapshot.ts";
import { requireText } from "../../base/snapshot/text.ts";
import { snapshotTree } from "../../sources/snapshot-tree.ts";
import { describePermission, permissionsForTool } from "../codeagent/permissions.ts";
import { readSkill } from "../skill/read.ts";
import { readAgent } from "./agent.ts";
import { refuseFaults } from "./document.ts";
import { type Asset, assetFiles, assetOf } from "./inventory.ts";
import type { ManifestMember } from "./manifest-schema.ts";
import { filesBelow, type Part, type Plugin } from "./plugin.ts";
import type { MemberKind } from "./reference.ts";
import { kindsOfMembers, type Resolution, resolutionFaults, resolveMembers } from "./resolve.ts";

type Content = Omit<Part, "boundary" | "contribution"> & {
  contribution: SkillContribution | AgentContribution | InstructionsContribution;
};

const SUMMARIES: Record<MemberKind, string> = {
  skill: "Gives your agent this skill, with the files in its folder.",
  agent: "Gives your agent this subagent to hand work to.",
  instruction: "Adds these instructions to what your agent always reads.",
};

function skillContent({ snapshot }: Plugin, { file, name }: Asset): Content {
  const { contributions, permissions, warnings, metadata } = readSkill(snapshot, {
    manifestPath: file,
    folderName: name,
    mode: "folder",
    strict: false,
    inPlace: false,
  });
  const reason = "Only the plugin's own members come with it.";
  const omissions = metadata
    .filter(({ key }) => key === "requires")
    .map(() => ({ part: `requires of the skill ${name}`, file, reason }));
  const contribution = { ...(contributions[0] as SkillContribution), name };
  return { contribution, permissions, warnings, omissions };
}

function contentOf(plugin: Plugin, asset: Asset, fallbackSkill: string | undefined): Content {
  const file = plugin.snapshot.files.get(asset.file) as SnapshotFile;
  switch (asset.kind) {
    case "skill":
      return skillContent(plugin, asset);
    case "agent": {
      const { contribution, omissions } = readAgent(file, asset.name);
      const needed = (contribution.tools ?? []).flatMap((tool) => permissionsForTool(tool) ?? []);
      const permissions = needed.flatMap((id) => describePermission(id) ?? []);
      return { contribution: { ...contribution, fallbackSkill }, omissions, permissions };
    }
    case "instruction": {
      const text = requireText(file).replaceAll("\r\n", "\n").trim();
      return { contribution: { kind: "instructions", name: asset.name, text } };
    }
  }
}

function boundaryOf(plugin: Plugin, member: ManifestMember, asset: Asset): BoundaryDeclaration {
  const { snapshot, sourceId } = plugin;
  const { kind, name, path } = asset;
  const single = snapshot.files.get(path);
  const files = single ? [single] : [...filesBelow(snapshot, path).values()];
  const id = `${kind}:${name}`;
  const hashes = Object.fromEntries(files.map((file) => [file.path, file.sha256]));
  const declaration = { source: sourceId, id, files: hashes };
  return {
    id,
    kind: "member",
    summary: SUMMARIES[kind],
    details: [single ? path : `${path}/ (${count(files.length, "file")})`],
    declaration,
    contractHash: canonicalHash(declaration),
    files: files.map((file) => file.path),
    requirement: member.requirement,
  };
}

/** A snapshot holds its members where their source had them, so they are found the same way. */
function resolveInSnapshot({ snapshot, manifest, sourceId }: Plugin): Resolution {
  const tree = snapshotTree(sourceId, snapshot);
  const assets = kindsOfMembers(manifest).flatMap((kind) =>
    assetFiles(tree, kind).map(({ path }) => assetOf(kind, path, snapshot.files.get(path)?.bytes)),
  );
  return resolveMembers(
    manifest,
    assets.filter(({ file }) => snapshot.files.has(file)),
    sourceId,
  );
}

export interface Members extends Required<Pick<Part, "omissions" | "warnings">> {
  parts: Part[];
}

export function readMembers(plugin: Plugin): Members {
  const { document } = plugin;
  const resolution = resolveInSnapshot(plugin);
  refuseFaults(document, resolutionFaults(resolution));
  const { found, unresolved } = resolution;
  const names = new Map(found.map(({ member, asset }) => [member.ref, asset.name]));
  const parts = found.map(({ member, asset }): Part => {
    const boundary = boundaryOf(plugin, member, asset);
    const content = contentOf(plugin, asset, member.fallback && names.get(member.fallback.skill));
    const contribution = { ...content.contribution, boundary: boundary.id };
    return { ...content, contribution, boundary };
  });
  const omissions = unresolved.map(({ member }) => ({
    part: `${member.requirement} member ${member.ref}`,
    file: document.file,
    reason: "It names no single member of the plugin's own source.",
  }));
  const faults = unresolved.map(({ fault }) => fault);
  return { parts, omissions, warnings: toProblems(document, faults) };
}
