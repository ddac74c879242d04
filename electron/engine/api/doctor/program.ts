import { refKey } from "../../../../shared/workspace.ts";
import { planLaunch } from "../../runtime/programs/launch.ts";
import type { Served } from "../../runtime/served.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { attempt, type Check } from "./check.ts";

/** Whether a setting or a required plugin would keep its program from starting. */
export function checkProgram(sealed: Approved<Sealed>, served: Served): Promise<Check[]> {
  return attempt(`start/${refKey(sealed)}`, async () => {
    if (sealed.content.extension.program !== undefined) {
      await planLaunch(sealed, served);
    }
    return [];
  });
}
