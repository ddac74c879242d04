import type { Check } from "../../../shared/health.ts";
import type { Workspace } from "../../engine/api/workspaces.ts";
import type { Handlers } from "./handlers.ts";

async function runChecks(workspace: Workspace): Promise<Check[]> {
  return (await import("../../engine/api/doctor/table.ts")).runChecks(workspace);
}

/** What `verify` and `doctor` do. A repair takes no approval and no choice, so it asks nothing. */
export const healthCalls = {
  async verify({ workspace }) {
    const { covered, verifyWorkspace } = await import("../../engine/api/verify.ts");
    const verification = await verifyWorkspace(workspace);
    const { faults, deliveryFaults, refusal } = verification;
    return {
      covered: covered(verification, false),
      faults: [
        ...faults.map(({ id, message }) => ({ extension: id, message })),
        ...deliveryFaults.map(({ extension, message }) => ({ extension, message })),
      ],
      failure: refusal?.toFailure(),
    };
  },
  diagnose: async ({ workspace }) => ({ checks: await runChecks(workspace) }),
  async repair({ workspace }) {
    const fixed = await (await import("../../engine/api/doctor/fix.ts")).fix(workspace);
    return { fixed, checks: await runChecks(workspace) };
  },
} satisfies Partial<Handlers>;
