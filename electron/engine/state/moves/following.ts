import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { identityOf, isSameFolder } from "../../base/files/identity.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";

/**
 * For a process that an agent starts in the project, and that may outlive the project's path. Its
 * working folder moves along, and so shows where the root is now.
 */
export function following(workspace: Workspace): Workspace {
  const workingFolder = (): string => ifReachable(() => realpathSync.native(".")) ?? workspace.root;
  const identity = identityOf(workspace.root);
  const route = relative(workingFolder(), workspace.root);
  let { root } = workspace;
  function isProject(path: string): boolean {
    const now = ifReachable(() => identityOf(path));
    return identity !== undefined && now !== undefined && isSameFolder(identity, now);
  }
  return {
    ...workspace,
    get root(): string {
      const candidate = resolve(workingFolder(), route);
      root = candidate !== root && isProject(candidate) ? candidate : root;
      return root;
    },
  };
}
