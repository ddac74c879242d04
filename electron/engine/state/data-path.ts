import { join } from "node:path";
import { holderOf } from "../base/kin.ts";
import type { Workspace } from "../base/workspace.ts";

/** The folder that an extension may keep its own data in. */
export function dataPath({ workspace, id }: { workspace: Workspace; id: string }): string {
  return join(holderOf(workspace).stateFolder, "data", id);
}
