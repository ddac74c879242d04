import type { Failure } from "../../../shared/failure.ts";
import { toFailure } from "../files/system-error.ts";
import { personalWorkspace, type Workspace } from "../workspace/workspace.ts";
import { hasDeliveries } from "./deliveries-path.ts";
import { noticesOf } from "./wording.ts";

async function syncServed(caller: Workspace, report: (notice: Failure) => void): Promise<void> {
  for (const workspace of caller.personal ? [caller] : [caller, personalWorkspace()]) {
    try {
      if (hasDeliveries(workspace)) {
        const plan = await (await import("./sync.ts")).syncDeliveries(workspace);
        for (const notice of noticesOf(plan)) {
          report(notice);
        }
      }
    } catch (error) {
      report(toFailure(error));
    }
  }
}

/** Syncs a caller's workspace and Personal for a watcher. A burst of events makes one more sync. */
export class DriftSync {
  readonly #sync: () => Promise<void>;
  #last: Promise<void> = Promise.resolve();
  #isQueued = false;

  constructor(caller: Workspace, report: (notice: Failure) => void) {
    this.#sync = () => syncServed(caller, report);
  }

  request(): void {
    if (!this.#isQueued) {
      this.#isQueued = true;
      this.#last = this.#last.then(() => {
        this.#isQueued = false;
        return this.#sync();
      });
    }
  }

  settled(): Promise<void> {
    return this.#last;
  }
}
