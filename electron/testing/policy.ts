import { join } from "node:path";
import type { Operation } from "../../shared/permissions.ts";
import { Policy, type PolicyFlags } from "../engine/trust/policy/policy.ts";
import { type Files, writeFiles } from "./scratch.ts";
import { scratchWorkspace } from "./workspace.ts";

/** A workspace under the user's own rules and the files of a project's `.cortex`. */
export function underRules(own: string | Uint8Array, project: Files = {}, flags: PolicyFlags = {}) {
  const workspace = scratchWorkspace();
  writeFiles(workspace.home, { "config.toml": own });
  writeFiles(join(workspace.root, ".cortex"), project);
  const policy = new Policy(workspace, flags);
  const verdict = (operation: Operation) => policy.decide(operation).verdict;
  return {
    workspace,
    policy,
    verdict,
    ownFile: join(workspace.home, "config.toml"),
    bash: (command: string) => verdict({ type: "bash", command }),
    read: (path: string) => verdict({ type: "read", path: join(workspace.root, path) }),
    edit: (path: string) => verdict({ type: "edit", path: join(workspace.root, path) }),
    connect: (url: string) => verdict({ type: "connect", url }),
    mcp: (extension: string, server: string, tool?: string) =>
      verdict({ type: "mcp", extension, server, tool }),
  };
}
