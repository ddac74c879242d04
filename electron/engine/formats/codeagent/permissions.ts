import type { BuiltInTool, Permission } from "../../../../shared/extension.ts";
import type { PermissionId } from "./manifest.ts";

/** Worst first. */
const PERMISSIONS: (Permission & { id: PermissionId })[] = [
  { id: "shell.execute", summary: "Can run shell commands as you", severity: "high" },
  { id: "mcp.start", summary: "Can start programs on your computer", severity: "high" },
  {
    id: "workspace.write",
    summary: "Can create and change files in this workspace",
    severity: "medium",
  },
  { id: "artifact.write", summary: "Can save the files that a task produces", severity: "low" },
  { id: "workspace.read", summary: "Can read the files in this workspace", severity: "low" },
];

const INSPECTION = ["workspace.read"];
const MUTATION = ["workspace.write", "artifact.write"];
const SHELL = ["shell.execute"];

const REQUIRED_BY_TOOL: Record<BuiltInTool, string[]> = {
  read: INSPECTION,
  ls: INSPECTION,
  find: INSPECTION,
  grep: INSPECTION,
  write: MUTATION,
  edit: MUTATION,
  bash: SHELL,
};

export const PERMISSION_IDS: PermissionId[] = PERMISSIONS.map(({ id }) => id);

export const BUILT_IN_TOOLS = Object.keys(REQUIRED_BY_TOOL) as BuiltInTool[];

/** Undefined for a permission that the format does not have. */
export function describePermission(id: string): Permission | undefined {
  return PERMISSIONS.find((permission) => permission.id === id);
}

/** The exact permissions that a built-in tool needs. Undefined for any other tool. */
export function permissionsForTool(tool: string): string[] | undefined {
  return Object.entries(REQUIRED_BY_TOOL).find(([name]) => name === tool)?.[1];
}
