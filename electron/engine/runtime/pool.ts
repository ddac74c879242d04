import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Approved, Server } from "../trust/approved.ts";
import { credentialsStamp } from "../trust/credentials.ts";
import type { Connection } from "./servers/connection.ts";
import { LOG_LINES } from "./servers/limits.ts";

// A server that will not start is not tried again for every call.
const RETRY_AFTER_MS = 2000;

type Start = (
  server: Approved<Server>,
  onLog: (line: string) => void,
  signal: AbortSignal,
) => Promise<Connection>;

interface Attempt {
  /** Which credentials it was started with. */
  stamp: string;
  startedAt: number;
  starting: Promise<Connection>;
  giveUp: AbortController;
  connection?: Connection;
  failure?: { at: number; ofTheServer: boolean };
  log: string[];
}

function keyOf({ sealed, contribution, hash, access, packages }: Server): string {
  return JSON.stringify([
    sealed.workspace.root,
    refKey(sealed),
    contribution.name,
    packages?.hash ?? hash,
    access,
  ]);
}

function isOver({ connection, failure }: Attempt): boolean {
  if (failure !== undefined) {
    return !failure.ofTheServer || performance.now() - failure.at > RETRY_AFTER_MS;
  }
  return connection?.closed === true;
}

async function end({ starting, giveUp }: Attempt): Promise<void> {
  giveUp.abort();
  const connection = await starting.catch(() => undefined);
  await connection?.close();
}

/** One running process, or connection, for each approved server. A dead one starts again on use. */
export class Pool {
  readonly #start: Start;
  readonly #attempts = new Map<string, Attempt>();

  constructor(start: Start) {
    this.#start = start;
  }

  connect(server: Approved<Server>): Promise<Connection> {
    const known = this.#attempts.get(keyOf(server));
    const stamp = credentialsStamp(server);
    if (known?.stamp === stamp && !isOver(known)) {
      return known.starting;
    }
    if (known !== undefined) {
      void end(known);
    }
    const log: string[] = [];
    const onLog = (line: string): void => {
      log.push(line);
      log.splice(0, log.length - LOG_LINES);
    };
    const giveUp = new AbortController();
    const starting = this.#start(server, onLog, giveUp.signal);
    const attempt: Attempt = { stamp, startedAt: performance.now(), starting, giveUp, log };
    // It keeps the time of the first try, so that nobody waits twice for a server that hangs.
    if (known?.stamp === stamp && known.failure?.ofTheServer) {
      attempt.startedAt = known.startedAt;
    }
    starting.then(
      (connection) => {
        attempt.connection = connection;
      },
      (error: unknown) => {
        const ofTheServer = error instanceof Refusal && error.code === "server-failed";
        attempt.failure = { at: performance.now(), ofTheServer };
      },
    );
    this.#attempts.set(keyOf(server), attempt);
    return starting;
  }

  /** For how long it has been tried. */
  ageOf(server: Approved<Server>): number {
    return performance.now() - (this.#attempts.get(keyOf(server))?.startedAt ?? performance.now());
  }

  /** Redacted, and of its last start, whether or not that worked. */
  logOf(server: Approved<Server>): string[] {
    return [...(this.#attempts.get(keyOf(server))?.log ?? [])];
  }

  stop(server: Approved<Server>): Promise<void> {
    return this.#stopWhere((key) => key === keyOf(server));
  }

  keepOnly(servers: Approved<Server>[]): Promise<void> {
    const kept = new Set(servers.map(keyOf));
    return this.#stopWhere((key) => !kept.has(key));
  }

  async #stopWhere(isUnwanted: (key: string) => boolean): Promise<void> {
    const unwanted = [...this.#attempts].filter(([key]) => isUnwanted(key));
    for (const [key] of unwanted) {
      this.#attempts.delete(key);
    }
    await Promise.all(unwanted.map(([, attempt]) => end(attempt)));
  }
}
