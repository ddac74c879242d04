import type {
  ListedRule,
  PermissionsOverview,
  RulesFileInfo,
  UnenforcedKey,
} from "../../../../shared/permissions.ts";
import type { Workspace } from "../../base/workspace.ts";
import { accessSettings } from "./access-settings.ts";
import { loosenings, type WeighedFile } from "./effective.ts";
import { ownConfig } from "./locations.ts";
import { RulesReader } from "./rules-reader.ts";
import { faultOfRoot } from "./writable-roots.ts";

function statusOf(file: WeighedFile, loosens: string[]): RulesFileInfo["status"] {
  if (file.problems.length > 0) {
    return "invalid";
  }
  if (file.origin === "project" && file.approved) {
    return "approved";
  }
  return loosens.length > 0 ? "pending" : "active";
}

export function fileInfo(file: WeighedFile, files: WeighedFile[]): RulesFileInfo {
  const { name, path, origin, digest } = file;
  const loosens = loosenings(file, files);
  return { name, path, origin, status: statusOf(file, loosens), digest, loosens };
}

function unusableRoots({ path: file, writableRoots }: WeighedFile): UnenforcedKey[] {
  const key = "sandbox_workspace_write.writable_roots";
  return (writableRoots?.value ?? []).flatMap((path) => {
    const fault = faultOfRoot(path);
    return fault ? [{ key, file, line: writableRoots?.line, reason: `${path}: ${fault}` }] : [];
  });
}

export function permissionsOverview(workspace: Workspace): PermissionsOverview {
  const effective = new RulesReader(workspace).read();
  const { files, rules, modes, hostLists, problems } = effective;
  const userFile = ownConfig(workspace).path;
  const listed = rules.map(({ rule, active, capabilities }): ListedRule => {
    const editable = rule.file === userFile ? capabilities[0] : undefined;
    return { ...rule, active, editable };
  });
  const counts = { allow: 0, ask: 0, deny: 0 };
  for (const rule of listed.filter((each) => each.active && each.origin !== "default")) {
    counts[rule.verdict] += 1;
  }
  return {
    userFile,
    ...modes,
    hostLists,
    writableRoots: accessSettings(effective).writableRoots,
    rules: listed,
    counts,
    files: files.map((file) => fileInfo(file, files)),
    problems,
    notEnforced: files.flatMap((file) => [...file.notEnforced, ...unusableRoots(file)]),
    managed: effective.imposed.managed,
  };
}
