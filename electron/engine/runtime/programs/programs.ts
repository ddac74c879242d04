import { Refusal } from "../../../../shared/failure.ts";
import type { ProgramResult } from "../../../../shared/program.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { expectedFailure, toFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { type Approved, approvedProgram, type Sealed } from "../../trust/approved.ts";
import type { Policy } from "../../trust/policy/policy.ts";
import type { Served } from "../served.ts";
import type { CallContext } from "./guest.ts";
import { Instance, type ProgramRequest } from "./instance.ts";
import { type Launch, planLaunch, unmetBy } from "./launch.ts";

interface CallOptions {
  signal?: AbortSignal;
  context?: Partial<CallContext>;
}

/** `source` is the plugin's id. */
type ProgramLog = (source: string, line: string) => void;

function keyOf(sealed: Sealed): string {
  return JSON.stringify([sealed.workspace.root, refKey(sealed)]);
}

/** One guest for each plugin, started on use. One that failed starts afresh at the next call. */
export class Programs {
  readonly #caller: Workspace;
  readonly #served: Served;
  readonly #log: ProgramLog;
  readonly #policy: Policy | undefined;
  readonly #instances = new Map<string, Instance>();
  #stopping: Promise<void> = Promise.resolve();
  #isClosed = false;

  constructor(
    caller: Workspace,
    served: Served,
    log: ProgramLog = () => undefined,
    policy?: Policy,
  ) {
    this.#policy = policy;
    this.#caller = caller;
    this.#served = served;
    this.#log = log;
  }

  async call(
    sealed: Approved<Sealed>,
    request: ProgramRequest,
    { signal, context }: CallOptions = {},
  ): Promise<ProgramResult> {
    approvedProgram(sealed);
    const instance = this.#instanceFor(await planLaunch(sealed, this.#served));
    return instance.call(request, context, signal);
  }

  /** Stops whatever could not be started in the same way now. */
  async keepOnly(served: Approved<Sealed>[]): Promise<void> {
    const byKey = new Map(served.map((sealed) => [keyOf(sealed), sealed]));
    const stale: Instance[] = [];
    for (const [key, instance] of [...this.#instances]) {
      const sealed = byKey.get(key);
      if (sealed === undefined || !(await this.#stillServes(instance, sealed))) {
        stale.push(instance);
      }
    }
    await this.#stop(stale);
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#stop([...this.#instances.values()]);
  }

  async #stillServes(instance: Instance, sealed: Approved<Sealed>): Promise<boolean> {
    try {
      approvedProgram(sealed);
      return instance.serves(await planLaunch(sealed, this.#served));
    } catch (error) {
      expectedFailure(error);
      return false;
    }
  }

  #instanceFor(launch: Launch): Instance {
    if (this.#isClosed) {
      throw new Refusal("cancelled", "The workspace was closed.", "Open it again.");
    }
    const { sealed } = launch;
    const known = this.#instances.get(keyOf(sealed));
    if (known?.serves(launch)) {
      return known;
    }
    // Two guests of one plugin never run at once.
    const ready = this.#stop(known ? [known] : []).then(() => this.#startNeeds(launch));
    const log = (line: string): void => this.#log(sealed.id, line);
    const host = { project: this.#caller.root, policy: this.#policy, log };
    const instance = new Instance(launch, host, ready);
    this.#instances.set(keyOf(sealed), instance);
    return instance;
  }

  async #startNeeds({ sealed, needs }: Launch): Promise<void> {
    for (const { launch, optional } of needs) {
      try {
        const hasProgram = launch.sealed.content.extension.program !== undefined;
        await (hasProgram ? this.#instanceFor(launch).started() : this.#startNeeds(launch));
      } catch (error) {
        if (!(error instanceof Refusal)) {
          throw error;
        }
        if (!optional) {
          throw unmetBy(sealed, launch.sealed.id, error);
        }
        this.#log(sealed.id, `Starting without ${launch.sealed.id}. ${toFailure(error).message}`);
      }
    }
  }

  /** A plugin stops before those that it needs. */
  #stop(instances: Instance[]): Promise<void> {
    const inOrder = instances.toReversed().toSorted((a, b) => b.launch.height - a.launch.height);
    for (const instance of inOrder) {
      const key = keyOf(instance.launch.sealed);
      if (this.#instances.get(key) === instance) {
        this.#instances.delete(key);
      }
      instance.retire();
      this.#stopping = this.#stopping.then(() => instance.stop());
    }
    return this.#stopping;
  }
}
