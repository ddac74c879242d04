import type { CallQuery, Decision } from "../../../shared/permissions.ts";
import type { Workspace } from "../base/workspace.ts";
import { permissionsOverview } from "../trust/policy/overview.ts";
import { reviewRules, revokeRules } from "../trust/policy/project-rules.ts";

export { permissionsOverview, reviewRules, revokeRules };

/** Only decides. The runtime is loaded for this alone, since it knows what each tool does. */
export async function explain(workspace: Workspace, query: CallQuery): Promise<Decision> {
  return (await import("../runtime/explain-call.ts")).explainCall(workspace, query);
}
