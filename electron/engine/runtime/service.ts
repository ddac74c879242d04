import { readFileSync } from "node:fs";
import { expectedFailure, ifPresent } from "../base/files/system-error.ts";
import { KIB } from "../base/snapshot/profile.ts";
import type { Workspace } from "../base/workspace.ts";
import { ledgerKey, ledgerPath, readLedger } from "../state/ledger.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";
import {
  type Approved,
  approvedExtension,
  assertInService,
  type Sealed,
} from "../trust/approved.ts";
import { SlotIndex } from "../trust/find.ts";

// Up to this size an extension is hashed again for every call. Above it, the watcher says when.
const SMALL_FILES = 32;
const SMALL_BYTES = 256 * KIB;

interface Entry {
  slot: Slot;
  sealed: Approved<Sealed>;
  isSmall: boolean;
}

interface Reading {
  ledger: Buffer;
  /** By `ledgerKey`. */
  entries: Promise<Map<string, Entry>>;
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

async function readEntries(workspace: Workspace): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  for (const slot of findSlots(workspace, readLedger(workspace))) {
    const entry = slot.record?.enabled ? await entryOf(workspace, slot) : undefined;
    if (entry !== undefined) {
      entries.set(ledgerKey(slot), entry);
    }
  }
  return entries;
}

/** What one workspace has in service, for a process that outlives changes to it. */
export class Service {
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
    return [...(await this.#entries()).values()].map((entry) => entry.sealed);
  }

  /** Undefined unless it is in service at this moment. */
  async find(key: string): Promise<Approved<Sealed> | undefined> {
    const entry = (await this.#entries()).get(key);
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

  index(): SlotIndex {
    return new SlotIndex(this.workspace, readLedger(this.workspace));
  }

  /** Reads the ledger every time, and parses it only when its bytes differ. */
  #entries(): Promise<Map<string, Entry>> {
    const ledger = ifPresent(() => readFileSync(ledgerPath(this.workspace))) ?? Buffer.alloc(0);
    if (this.#reading === undefined || !this.#reading.ledger.equals(ledger)) {
      this.#reading = { ledger, entries: readEntries(this.workspace) };
    }
    return this.#reading.entries;
  }
}
