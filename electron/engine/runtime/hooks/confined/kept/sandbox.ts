import { lstatSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { View } from "../../../../base/confine/view.ts";
import { isInside } from "../../../../base/files/inside.ts";
import { ifReachable } from "../../../../base/files/system-error.ts";
import { type Started, startProcess } from "../../../../base/process/tree.ts";
import {
  type Instruction,
  type Job,
  type Report,
  type Result,
  splitLines,
} from "../../../confinement/warden/messages.ts";
import type { Owner } from "../owner.ts";
import { confineHook, isHidden } from "../start.ts";

interface Waiting {
  hear?(head: string): void;
  settle(result: Result | undefined): void;
}

interface Run {
  /** Undefined if the sandbox ended first. */
  result: Promise<Result | undefined>;
  give(input: string): void;
  stop(): void;
}

function identityOf(path: string): string {
  const stats = ifReachable(() => lstatSync(path));
  return `${stats?.ino} ${stats?.isFile() ? stats.mtimeMs : stats?.birthtimeMs}`;
}

/** One confinement with its warden, which runs any number of hooks. What it reports is only text. */
export class Sandbox {
  /** False if it could not be set up. */
  readonly started: Promise<boolean>;
  readonly #process: Started;
  readonly #view: View;
  readonly #watched: Map<string, string>;
  readonly #waiting = new Map<number, Waiting>();
  #lastId = 0;
  #isOver = false;

  constructor(owner: Owner, transcripts: string) {
    const given = { command: "/bin/sh", args: [], cwd: "/", env: {} };
    const { command, view } = confineHook(given, owner, { transcripts });
    this.#view = view;
    // A mount does not follow a place that is replaced, as the plugin's files are by a repair.
    // What else is read-only the warden keeps closed by name.
    const mounted = view
      .rules()
      .filter(({ path, mode }) => mode !== "read" || isInside(owner.root, path));
    const paths = [
      ...mounted.map(({ path, standIn }) => standIn ?? path),
      ...[".gitconfig", ".config/git/config"].map((name) => join(homedir(), name)),
      join(owner.project, ".git/config"),
    ];
    this.#watched = new Map(paths.map((path) => [path, identityOf(path)]));
    this.#process = startProcess(command.command, command.args, command);
    this.started = new Promise((resolve) => {
      this.#waiting.set(0, { settle: () => resolve(!this.#isOver) });
    });
    const { child } = this.#process;
    child.stderr.resume();
    child.stdout.setEncoding("utf8").on(
      "data",
      splitLines((line) => this.#take(JSON.parse(line))),
    );
    child.on("error", () => this.#lose()).on("exit", () => this.#lose());
  }

  /** Whether it runs, and what it was made from is as it was. */
  holds(): boolean {
    return !this.#isOver && [...this.#watched].every(([path, was]) => identityOf(path) === was);
  }

  canStartIn(folder: string): boolean {
    return !isHidden(this.#view, folder);
  }

  run(job: Job, hear: Waiting["hear"]): Run {
    const id = ++this.#lastId;
    const result = new Promise<Result | undefined>((settle) => {
      this.#waiting.set(id, { hear, settle });
    });
    if (this.#isOver) {
      this.#lose();
    }
    this.#send({ id, job });
    return {
      result,
      give: (input) => this.#send({ id, input }),
      stop: () => void (this.#waiting.has(id) && this.#send({ id })),
    };
  }

  /** Lets it end once the helpers that hooks left in it have. */
  retire(): void {
    this.#send({ id: 0 });
  }

  /** Ends all that runs in it. */
  close(): void {
    this.#process.child.stdin.end();
  }

  #send(instruction: Instruction): void {
    this.#process.child.stdin.write(`${JSON.stringify(instruction)}\n`);
  }

  #take({ id, head, result }: Report): void {
    const waiting = this.#waiting.get(id);
    if (head === undefined) {
      this.#waiting.delete(id);
      waiting?.settle(result);
    } else {
      waiting?.hear?.(head);
    }
  }

  #lose(): void {
    this.#isOver = true;
    for (const id of this.#waiting.keys()) {
      this.#take({ id });
    }
  }
}
