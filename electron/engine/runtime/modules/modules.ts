import { Refusal } from "../../../../shared/failure.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Policy } from "../../trust/policy/policy.ts";
import type { Nested } from "../gate.ts";
import { unlessCancelled } from "../programs/instance.ts";
import type { Served } from "../served.ts";
import { memberKey, type Plan, planKey, planSet } from "./plan.ts";
import type { RunningSet } from "./start.ts";

export interface ModuleHost {
  caller: Workspace;
  served: Served;
  policy: Policy;
  /** For what a setup does. No call is under way then, so there is nobody to ask. */
  unasked: Nested;
  log(source: string, line: string): void;
}

export interface ModuleSet extends RunningSet {
  plan: Plan;
  /** Why a member is left out, by `memberKey`. */
  faults: ReadonlyMap<string, Refusal>;
}

/** One life of the set's process. */
interface Life {
  plan: Plan;
  faults: Map<string, Refusal>;
  ending: AbortController;
  started: Promise<ModuleSet>;
  isOver(): boolean;
}

/** One process for all of a caller's modules, started on use, and again whenever the set differs. */
export class Modules {
  readonly host: ModuleHost;
  #life: Life | undefined;
  #stopping: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(host: ModuleHost) {
    this.host = host;
  }

  /** Checks the ledger and the settings now. Undefined for a caller who uses no modules. */
  async current(signal?: AbortSignal): Promise<ModuleSet | undefined> {
    const plan = await this.#plan();
    if (plan === undefined) {
      await this.#stop();
      return undefined;
    }
    const { started, ending } = this.#lifeFor(plan);
    try {
      return await unlessCancelled(started, signal);
    } catch (error) {
      // The set changed as it started, which is no reason to fail a caller who is still waiting.
      if (ending.signal.aborted && !this.#isClosed && !signal?.aborted) {
        return this.current(signal);
      }
      throw error;
    }
  }

  /** Ends the process if it holds a module that could not be started in the same way now. */
  async stopUnapproved(): Promise<void> {
    const life = this.#life;
    if (life === undefined) {
      return;
    }
    // What cannot be read approves nothing.
    const plan = await this.#plan().catch(() => undefined);
    const allowed = new Set(plan?.members.map(memberKey));
    if (life === this.#life && !life.plan.members.every((each) => allowed.has(memberKey(each)))) {
      await this.#stop();
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#stop();
  }

  #plan(): Promise<Plan | undefined> {
    const { caller, served, policy } = this.host;
    return planSet(caller, served, policy);
  }

  #lifeFor(plan: Plan): Life {
    if (this.#isClosed) {
      throw new Refusal("cancelled", "The workspace was closed.", "Open it again.");
    }
    const known = this.#life;
    const isSame = known !== undefined && planKey(known.plan) === planKey(plan);
    if (isSame && !known.isOver()) {
      return known;
    }
    // A broken member gets another try only when the set has changed, which may have been the cure.
    const faults = isSame ? known.faults : new Map<string, Refusal>();
    const ending = new AbortController();
    const started = this.#stop().then(() => this.#start(plan, faults, ending.signal));
    const life: Life = { plan, faults, ending, started, isOver: () => false };
    started.then(
      ({ channel }) => Object.assign(life, { isOver: () => channel?.isOver() ?? false }),
      () => Object.assign(life, { isOver: () => true }),
    );
    this.#life = life;
    return life;
  }

  async #start(plan: Plan, faults: Life["faults"], signal: AbortSignal): Promise<ModuleSet> {
    const { startSet } = await import("./start.ts");
    const { relayFor } = await import("./relay.ts");
    const running = await startSet(plan, {
      ...this.host,
      signal,
      faults,
      relayFor: ({ sealed }) => relayFor(sealed, "setup", this.host, this.host.unasked),
    });
    return { ...running, plan, faults };
  }

  /** Two processes of one caller never run at once. */
  #stop(): Promise<unknown> {
    const life = this.#life;
    this.#life = undefined;
    if (life !== undefined) {
      life.ending.abort();
      this.#stopping = life.started.then(({ channel }) => channel?.stop()).catch(() => {});
    }
    return this.#stopping;
  }
}
