import { readFileSync } from "node:fs";
import type { ExtensionRef } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import { expectedFailure, ifPresent } from "../base/files/system-error.ts";
import { announce } from "../base/notices.ts";
import { KIB } from "../base/snapshot/profile.ts";
import { servedIn, type Workspace } from "../base/workspace.ts";
import { ledgerKey, ledgerPath, readLedger } from "../state/ledger.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";
import {
  type Approved,
  approvedExtension,
  assertInService,
  type Sealed,
} from "../trust/approved.ts";
import { SlotIndex } from "../trust/find.ts";
import { keepsItsId, namesakeNotice } from "../trust/namesakes.ts";

// Up to this size an extension is hashed again for every call. Above it, the watcher says when.
const SMALL_FILES = 32;
const SMALL_BYTES = 256 * KIB;

// An agent's first requests come first. A watcher begins by reporting a change, so none is missed.
const WATCH_AFTER_MS = 300;

interface Entry {
  slot: Slot;
  sealed: Approved<Sealed>;
  isSmall: boolean;
}

interface Reading {
  ledger: Buffer;
  /** The enabled ones, by `ledgerKey`. */
  slots: Map<string, Slot>;
  /** Each is read when it is first asked for, since a relay needs only its own. */
  entries: Map<Slot, Promise<Entry | undefined>>;
  /** The keys under which no other workspace's extension is served. */
  kept?: Set<string>;
}

async function entryOf(workspace: Workspace, slot: Slot): Promise<Entry | undefined> {
  try {
    const sealed = await approvedExtension(workspace, slot);
    const files = [...sealed.content.snapshot.files.values()];
    const bytes = files.reduce((sum, file) => sum + file.bytes.length, 0);
    return { slot, sealed, isSmall: files.length <= SMALL_FILES && bytes <= SMALL_BYTES };
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}

function enabledSlots(workspace: Workspace): Map<string, Slot> {
  const slots = findSlots(workspace, readLedger(workspace));
  return new Map(
    slots.filter(({ record }) => record?.enabled).map((slot) => [ledgerKey(slot), slot]),
  );
}

/** What one workspace has in service, for a process that outlives changes to it. */
class Service {
  readonly workspace: Workspace;
  #reading: Reading | undefined;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  /** Makes the next question hash everything again. */
  invalidate(): void {
    this.#reading = undefined;
  }

  async all(): Promise<Approved<Sealed>[]> {
    const reading = this.#read();
    const served: Approved<Sealed>[] = [];
    for (const slot of reading.slots.values()) {
      const entry = await this.#entryIn(reading, slot);
      if (entry !== undefined) {
        served.push(entry.sealed);
      }
    }
    return served;
  }

  /** Undefined unless it is in service at this moment. */
  async find(key: string): Promise<Approved<Sealed> | undefined> {
    const reading = this.#read();
    const slot = reading.slots.get(key);
    const entry = slot && (await this.#entryIn(reading, slot));
    try {
      if (entry?.isSmall) {
        await assertInService(this.workspace, entry.slot);
      }
      return entry?.sealed;
    } catch (error) {
      expectedFailure(error);
      this.invalidate();
      return undefined;
    }
  }

  /** Ask after `all` or `find`, which read the ledger. */
  keeps(key: string): boolean {
    const reading: Pick<Reading, "kept"> = this.#reading ?? {};
    reading.kept ??= new Set(
      [...readLedger(this.workspace).records.values()].filter(keepsItsId).map(ledgerKey),
    );
    return reading.kept.has(key);
  }

  /** Reads the ledger every time, and parses it only when its bytes differ. */
  #read(): Reading {
    const ledger = ifPresent(() => readFileSync(ledgerPath(this.workspace))) ?? Buffer.alloc(0);
    if (this.#reading === undefined || !this.#reading.ledger.equals(ledger)) {
      this.#reading = { ledger, slots: enabledSlots(this.workspace), entries: new Map() };
    }
    return this.#reading;
  }

  #entryIn({ entries }: Reading, slot: Slot): Promise<Entry | undefined> {
    const entry = entries.get(slot) ?? entryOf(this.workspace, slot);
    entries.set(slot, entry);
    return entry;
  }
}

/** A project is served its own extensions and Personal's. Its own wins a clash once it is enabled. */
export class Served {
  readonly #services: Service[];

  constructor(caller: Workspace) {
    this.#services = servedIn(caller).map((workspace) => new Service(workspace));
  }

  /** Returns the function that stops it. */
  watch(onChange: () => void, onError: (error: unknown) => void): () => Promise<unknown> {
    const stops: (() => Promise<void>)[] = [];
    const start = async (): Promise<void> => {
      const { watchWorkspace } = await import("../state/workspace/watch.ts");
      for (const service of this.#services) {
        const changed = (): void => {
          service.invalidate();
          onChange();
        };
        stops.push(watchWorkspace(service.workspace, changed, onError));
      }
    };
    let started: Promise<void> | undefined;
    const timer = setTimeout(() => {
      started = start().catch(onError);
    }, WATCH_AFTER_MS);
    return async () => {
      clearTimeout(timer);
      await started;
      await Promise.all(stops.map((stop) => stop()));
    };
  }

  async all(): Promise<Approved<Sealed>[]> {
    const served = new Map<string, Approved<Sealed>>();
    for (const [index, service] of this.#services.entries()) {
      const earlier = this.#services.slice(0, index);
      for (const sealed of await service.all()) {
        const key = ledgerKey(sealed);
        if (!served.has(key) && !earlier.some((each) => each.keeps(key))) {
          served.set(key, sealed);
        }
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
      if (service.keeps(ledgerKey(ref))) {
        break;
      }
    }
    return this.named(refKey(ref));
  }

  /** By an id as a person gives it, hashing both copies again. The refusal says why it is not served. */
  async named(name: string): Promise<Approved<Sealed>> {
    const refusals: Refusal[] = [];
    let passedOver: Slot | undefined;
    for (const { workspace } of this.#services) {
      let slot: Slot | undefined;
      try {
        slot = new SlotIndex(workspace, readLedger(workspace)).require(name);
        const sealed = await approvedExtension(workspace, slot);
        if (passedOver !== undefined) {
          announce(namesakeNotice(sealed, passedOver.record));
        }
        return sealed;
      } catch (error) {
        passedOver = slot;
        const isFinal = !workspace.personal && keepsItsId(slot?.record);
        if (!(error instanceof Refusal) || error.code === "ambiguous-id" || isFinal) {
          throw error;
        }
        refusals.push(error);
      }
    }
    throw refusals.find(({ code }) => code !== "not-found") ?? refusals[0];
  }
}
