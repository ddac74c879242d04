import type { PlanStep } from "../../../shared/delivery.ts";
import type { Failure } from "../../../shared/failure.ts";
import { toFailure } from "../base/files/system-error.ts";
import { servedIn, type Workspace } from "../base/workspace.ts";
import { hasDeliveries } from "../state/deliveries-path.ts";
import { noticesOf } from "./wording.ts";

/** Withdraws and repairs deliveries for a watcher: those of its workspace, and Personal's. */
export class DriftQueue {
  readonly #caller: Workspace;
  readonly #report: (notice: Failure) => void;
  #last: Promise<boolean> = Promise.resolve(false);
  #isQueued = false;
  #stepsLeft: PlanStep[] | undefined;

  constructor(caller: Workspace, report: (notice: Failure) => void) {
    this.#caller = caller;
    this.#report = report;
  }

  /** A burst of events makes one more sync. Resolves to whether an agent's files changed. */
  request(): Promise<boolean> {
    if (this.#isQueued) {
      return Promise.resolve(false);
    }
    this.#isQueued = true;
    this.#last = this.#last.then(() => this.#syncAll());
    return this.#last;
  }

  settled(): Promise<unknown> {
    return this.#last;
  }

  /** What the last sync of the caller could not do. Undefined if none has ended since `forget`. */
  async stepsLeft(): Promise<PlanStep[] | undefined> {
    await this.#last;
    return this.#stepsLeft;
  }

  forget(): void {
    this.#stepsLeft = undefined;
  }

  async #syncAll(): Promise<boolean> {
    this.#isQueued = false;
    this.forget();
    let changed = false;
    for (const workspace of servedIn(this.#caller)) {
      try {
        if (hasDeliveries(workspace)) {
          const plan = await (await import("./sync.ts")).syncSteps(workspace);
          noticesOf(plan).forEach(this.#report);
          if (workspace.root === this.#caller.root) {
            this.#stepsLeft = plan.steps.filter(({ action }) => action === "conflict");
          }
          changed ||= plan.steps.some(({ action }) => action !== "conflict");
        }
      } catch (error) {
        this.#report(toFailure(error));
      }
    }
    return changed;
  }
}
