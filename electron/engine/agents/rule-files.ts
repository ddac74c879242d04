import { homedir } from "node:os";
import { join } from "node:path";
import { AGENT_IDS } from "../../../shared/delivery.ts";
import type { WorkspaceInfo } from "../../../shared/workspace.ts";
import { ADAPTERS } from "./table.ts";

/** The files in which any agent may hold a rule, or a hook's matcher, that names a tool. */
export function ruleFiles(project: WorkspaceInfo): string[] {
  const scopes = [project, { ...project, root: homedir(), personal: true }];
  const files = AGENT_IDS.flatMap((agent) =>
    scopes.flatMap((scope) => {
      const {
        mcpConfigs,
        hookSwitches = [],
        hooks = [],
        settings = [],
      } = ADAPTERS[agent].places(scope);
      return [
        mcpConfigs.map(({ file }) => file),
        ...hookSwitches.map(({ files }) => files),
        hooks,
        settings,
      ].flat();
    }),
  );
  const ofCursor = [
    join(project.root, ".cursor", "cli.json"),
    join(homedir(), ".cursor", "cli-config.json"),
  ];
  return [...new Set([...files, ...ofCursor])];
}
