import type { Failure } from "../../../shared/failure.ts";
import { hasDeliveries } from "../delivery/deliveries-path.ts";
import { toFailure } from "../files/system-error.ts";
import { announce, onNotice } from "../workspace/notices.ts";
import { personalWorkspace, type Workspace } from "../workspace/workspace.ts";

/** Resolves to whether anything in an agent's folders changed. */
async function catchUp(workspace: Workspace): Promise<boolean> {
  // Personal's agents start the same launcher, which must follow an upgrade or a move.
  if ([workspace, personalWorkspace()].some(hasDeliveries)) {
    (await import("../delivery/launcher.ts")).ensureLauncher(workspace.home);
  }
  if (!hasDeliveries(workspace)) {
    return false;
  }
  const { syncIfLinked } = await import("../delivery/sync.ts");
  const { noticesOf } = await import("../delivery/wording.ts");
  const plan = await syncIfLinked(workspace);
  if (plan === undefined) {
    return false;
  }
  for (const notice of noticesOf(plan)) {
    announce(notice);
  }
  return plan.steps.some(({ action }) => action !== "conflict");
}

/** Withdraws and repairs deliveries while the window is open, and passes notices on to it. */
export class DeliveryKeeper {
  readonly #show: (notice: Failure) => void;
  readonly #shown = new Set<string>();
  #last: Promise<unknown> = Promise.resolve();
  #waiting: Workspace | undefined;

  constructor(show: (notice: Failure) => void) {
    this.#show = show;
    onNotice((notice) =>
      notice.code === "delivery-conflict" ? this.#showOnce(notice) : show(notice),
    );
  }

  /** One at a time. A burst of events leaves only one more waiting. */
  catchUp(workspace: Workspace): Promise<boolean> {
    if (this.#waiting === workspace) {
      return Promise.resolve(false);
    }
    this.#waiting = workspace;
    const done = this.#last.then(() => this.#run(workspace));
    this.#last = done;
    return done;
  }

  async #run(workspace: Workspace): Promise<boolean> {
    this.#waiting = undefined;
    try {
      return await catchUp(workspace);
    } catch (error) {
      this.#showOnce(toFailure(error));
      return false;
    }
  }

  /** A lasting fault is met again at every event, and is only news the first time. */
  #showOnce(notice: Failure): void {
    if (!this.#shown.has(notice.message)) {
      this.#shown.add(notice.message);
      this.#show(notice);
    }
  }
}
