import { setTimeout as sleep } from "node:timers/promises";
import type { Workspace } from "../../base/workspace.ts";
import { type Approved, approvedServer, type Server } from "../../trust/approved.ts";
import { Runtime, type RuntimeOptions } from "../runtime.ts";
import type { Abilities } from "../servers/caller.ts";

/** A locked keyring can hold a start up, and the client is waiting for its greeting. */
const HEAD_START_MS = 1000;

export interface Relayed {
  /** The plugin's. */
  id: string;
  server: string;
}

/** The server behind a relay. It needs no MCP library, so it can start before one has loaded. */
export class RelayedServer {
  readonly names: Relayed;
  readonly runtime: Runtime;
  readonly log: (source: string, line: string) => void;
  onChange?: () => void;
  #onLaunch?: () => void;
  #onGreeting?: (abilities: Abilities) => void;

  constructor(
    caller: Workspace,
    names: Relayed,
    flags: RuntimeOptions["flags"],
    log: (line: string) => void,
  ) {
    this.names = names;
    this.log = (source, line) => log(`[${source}] ${line}`);
    this.runtime = new Runtime(caller, {
      flags,
      servesAgent: true,
      abilities: new Promise((resolve) => {
        this.#onGreeting = resolve;
      }),
      onChange: () => this.onChange?.(),
      onLaunch: () => this.#onLaunch?.(),
      onLog: this.log,
    });
  }

  async approved(): Promise<Approved<Server>> {
    const { id, server } = this.names;
    return approvedServer(await this.runtime.served.require({ kind: "plugin", id }), server);
  }

  /** Resolves once its process runs. The list of tools reports whatever went wrong. */
  async launch(): Promise<void> {
    const launched = new Promise<void>((resolve) => {
      this.#onLaunch = resolve;
    });
    const connected = this.approved().then((server) => this.runtime.pool.connect(server));
    await Promise.race([launched, connected.catch(() => undefined), sleep(HEAD_START_MS)]);
  }

  /** The handshake with the server waits for this. */
  greet(abilities: Abilities): void {
    this.#onGreeting?.(abilities);
    this.runtime.abilities = abilities;
  }
}
