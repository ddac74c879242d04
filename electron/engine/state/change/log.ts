import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import type { Lock } from "../../base/files/lock.ts";
import { parseState } from "../../base/files/read-state.ts";
import { removeFile } from "../../base/files/retry.ts";
import { atPath, ifPresent } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { logPath } from "./log-path.ts";
import type { LogLine, Step } from "./log-schema.ts";
import validate from "./log-schema.ts?guard";
import { takeBack } from "./take-back.ts";

const VERSION = 1;

export type Undo = () => Promise<void> | void;

interface Entry {
  line: LogLine;
  /** Where the line starts in the file. */
  offset: number;
  undo?: Undo;
}

function undoOf(line: LogLine): Undo | undefined {
  const isStep = line.kind !== "begin" && line.kind !== "unlogged" && line.kind !== "committing";
  return isStep ? () => takeBack(line) : undefined;
}

/** A last line that was cut short announced nothing that happened, and is passed over. */
function wholeLines(path: string): string[] {
  const text = ifPresent(() => readFileSync(path, "utf8")) ?? "";
  return text.split("\n").slice(0, -1);
}

function parseLine(path: string, text: string): LogLine {
  return parseState<LogLine>(path, text, { version: VERSION, validate });
}

/** For a reader without the lock. */
export function readLogLines(path: string): LogLine[] {
  return wholeLines(path).map((text) => parseLine(path, text));
}

/**
 * What one change does to files before it commits, written ahead. The file is there only while the
 * change is under way, so one that is found under the lock belongs to a process that has died.
 */
export class ChangeLog {
  readonly #path: string;
  readonly #entries: Entry[] = [];
  readonly #lock: Lock;
  #size = 0;

  private constructor(path: string, lock: Lock) {
    this.#path = path;
    this.#lock = lock;
  }

  static begin(workspace: Workspace, lock: Lock): ChangeLog {
    const log = new ChangeLog(logPath(workspace), lock);
    mkdirSync(dirname(log.#path), { recursive: true, mode: 0o700 });
    try {
      log.#append({ kind: "begin", version: VERSION, workspace: workspace.root }, false);
    } catch (error) {
      log.end();
      throw error;
    }
    return log;
  }

  static read(path: string, lock: Lock): ChangeLog {
    const log = new ChangeLog(path, lock);
    for (const text of wholeLines(path)) {
      log.#remember(parseLine(path, text), text);
    }
    return log;
  }

  get lines(): LogLine[] {
    return this.#entries.map(({ line }) => line);
  }

  /** Call it before the step is taken. */
  note(step: Step, { flush = true }: { flush?: boolean } = {}): void {
    this.#append(step, flush);
  }

  /** For a step whose undoing would put a secret on disk. The step gives what takes it back. */
  async unlogged(step: () => Promise<Undo>): Promise<void> {
    const entry = this.#append({ kind: "unlogged" }, true);
    entry.undo = () => undefined;
    entry.undo = await step();
  }

  /** Flushed if there are steps, or a power cut could have them taken back after the commit. */
  noteCommit(ledgerHash: string): void {
    this.#append({ kind: "committing", ledgerHash }, this.#entries.length > 1);
  }

  /** What takes back the steps of `work`, last first, for use after the commit. */
  async undoing<Value>(work: () => Promise<Value>): Promise<[value: Value, undo: Undo[]]> {
    const start = this.#entries.length;
    const value = await work();
    const undo = this.#entries.slice(start).flatMap((entry) => entry.undo ?? []);
    return [value, undo.toReversed()];
  }

  /** Each line is cut off once it is taken back, so that a crash in here can be recovered from too. */
  async rollBack(): Promise<void> {
    // Whoever took the lock over has settled this change, and may have a log of its own by now.
    if (!this.#lock.isHeld()) {
      return;
    }
    for (const { line, offset, undo } of this.#entries.slice(1).toReversed()) {
      if (line.kind === "unlogged" && undo === undefined) {
        return;
      }
      await undo?.();
      truncateSync(this.#path, offset);
    }
  }

  end(): void {
    if (this.#lock.isHeld()) {
      removeFile(this.#path);
    }
  }

  #remember(line: LogLine, text: string): Entry {
    const entry = { line, offset: this.#size, undo: undoOf(line) };
    this.#entries.push(entry);
    this.#size += Buffer.byteLength(text) + 1;
    return entry;
  }

  #append(line: LogLine, flush: boolean): Entry {
    this.#lock.assertHeld();
    const text = JSON.stringify(line);
    const descriptor = openSync(this.#path, "a", 0o600);
    try {
      atPath(this.#path, () => writeFileSync(descriptor, `${text}\n`));
      if (flush) {
        fsyncSync(descriptor);
      }
    } catch (error) {
      // A bulk import goes on after a failure, and its next line must not join half of this one.
      truncateSync(this.#path, this.#size);
      throw error;
    } finally {
      closeSync(descriptor);
    }
    return this.#remember(line, text);
  }
}
