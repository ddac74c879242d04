import type { ExtensionRef } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import { servedIn } from "../base/workspace.ts";
import { ledgerKey } from "../state/ledger.ts";
import { watchWorkspace } from "../state/workspace/watch.ts";
import { type Approved, approvedExtension, type Sealed } from "../trust/approved.ts";
import { Service } from "./service.ts";

/** A project is served its own extensions and Personal's. Its own wins a clash once it is enabled. */
export class Served {
  readonly #services: Service[];

  constructor(caller: Workspace) {
    this.#services = servedIn(caller).map((workspace) => new Service(workspace));
  }

  /** Returns the function that stops it. */
  watch(onChange: () => void, onError: (error: unknown) => void): () => Promise<unknown> {
    const stops = this.#services.map((service) => {
      const changed = (): void => {
        service.invalidate();
        onChange();
      };
      return watchWorkspace(service.workspace, changed, onError);
    });
    return () => Promise.all(stops.map((stop) => stop()));
  }

  async all(): Promise<Approved<Sealed>[]> {
    const served = new Map<string, Approved<Sealed>>();
    for (const service of this.#services) {
      for (const sealed of await service.all()) {
        served.set(ledgerKey(sealed), served.get(ledgerKey(sealed)) ?? sealed);
      }
    }
    return [...served.values()];
  }

  /** Checks the approval now. This is on the path of every call. */
  async require(ref: ExtensionRef): Promise<Approved<Sealed>> {
    for (const service of this.#services) {
      const sealed = await service.find(ledgerKey(ref));
      if (sealed !== undefined) {
        return sealed;
      }
    }
    return this.named(refKey(ref));
  }

  /** By an id as a person gives it, hashing both copies again. The refusal says why it is not served. */
  async named(name: string): Promise<Approved<Sealed>> {
    const refusals: Refusal[] = [];
    for (const service of this.#services) {
      try {
        return await approvedExtension(service.workspace, service.index().require(name));
      } catch (error) {
        if (!(error instanceof Refusal) || error.code === "ambiguous-id") {
          throw error;
        }
        refusals.push(error);
      }
    }
    throw refusals.find(({ code }) => code !== "not-found") ?? refusals[0];
  }
}
