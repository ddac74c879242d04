import type { ExtensionRef } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import type { ModuleReport } from "../../../shared/modules.ts";
import type { Asker, ToolList } from "../../../shared/runtime.ts";
import { refKey } from "../../../shared/workspace.ts";
import { toFailure } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import { DriftQueue } from "../delivery/drift.ts";
import type { Access } from "../sources/source.ts";
import { journalRefusals } from "../state/journal/journal.ts";
import { type Approved, approvedServer, approvedServers, type Server } from "../trust/approved.ts";
import { readApprovedTools } from "../trust/approved-tools.ts";
import { Policy } from "../trust/policy/policy.ts";
import { type Ask, type Call, type Nested, passGate } from "./gate.ts";
import { type Circumstances, OwnHooks } from "./hooks/own-hooks.ts";
import { Modules } from "./modules/modules.ts";
import { Pool } from "./pool.ts";
import { asShown } from "./programs/guest-output.ts";
import { Programs } from "./programs/programs.ts";
import { Served } from "./served.ts";
import type { Abilities } from "./servers/caller.ts";
import type { Connection } from "./servers/connection.ts";

export interface RuntimeOptions {
  flags?: { askForApproval?: string; sandbox?: string };
  proxyFor?: Access["proxyFor"];
  /** Keep the linked agents' folders in line with what the watcher sees. */
  syncsDeliveries?: boolean;
  /** Its calls come from an agent, and not from the user's own hand. */
  servesAgent?: boolean;
  /** Without this it has all of them, so that a server lists whatever any agent would get. */
  abilities?: Abilities | Promise<Abilities>;
  /** A server's process has started, and is yet to be greeted. */
  onLaunch?(): void;
  /** What is offered may have changed. */
  onChange?(): void;
  /** What a hook has to tell the user. Without this, it goes to the log. */
  onNotice?(message: string): void;
  /** Already redacted. */
  onLog?(source: string, line: string): void;
}

/** Runs what is approved, for one calling workspace. The gateway, `run` and the app all use it. */
export class Runtime {
  readonly caller: Workspace;
  readonly served: Served;
  readonly pool: Pool;
  readonly programs: Programs;
  readonly modules: Modules;
  readonly policy: Policy;
  /** Whose calls these are. */
  readonly by: "user" | "agent";
  /** What servers are told as they start. A gateway sets it to its client's. */
  abilities: Abilities | Promise<Abilities>;
  readonly #hooks: OwnHooks;
  readonly #options: RuntimeOptions;
  readonly #drift: DriftQueue;
  readonly #stopWatching: () => Promise<unknown>;

  constructor(caller: Workspace, options: RuntimeOptions = {}) {
    this.caller = caller;
    this.#options = options;
    this.by = options.servesAgent ? "agent" : "user";
    this.abilities = options.abilities ?? { roots: true, elicitation: true };
    this.policy = new Policy(caller, options.flags);
    this.served = new Served(caller);
    this.pool = new Pool((server, onLog, signal) => this.#start(server, onLog, signal));
    this.programs = new Programs(caller, this.served, options.onLog, this.policy);
    this.modules = new Modules({
      caller,
      served: this.served,
      policy: this.policy,
      unasked: this.#nested(async () => undefined),
      log: (source, line) => options.onLog?.(source, line),
    });
    this.#hooks = new OwnHooks({
      caller,
      served: this.served,
      programs: this.programs,
      source: options.servesAgent ? "gateway" : "plugin.run",
      tell: options.onNotice ?? ((message) => options.onLog?.("plugseal", message)),
    });
    this.#drift = new DriftQueue(caller, ({ message }) => options.onLog?.("plugseal", message));
    this.#stopWatching = this.served.watch(
      () => this.#stopUnapproved(),
      (error) => options.onLog?.("plugseal", toFailure(error).message),
    );
  }

  /** Starts the caller's modules if need be, and says what came of this one. */
  async moduleReport(ref: ExtensionRef, signal?: AbortSignal): Promise<ModuleReport> {
    const { reportOn } = await import("./modules/offer.ts");
    return reportOn(this.modules, ref, signal);
  }

  /** Prepares a call, passes it through the hooks and the gate, and runs it. Refusals are journalled. */
  async perform<Result>(
    prepare: () => Promise<Call<Result>>,
    ask: Ask,
    signal?: AbortSignal,
    calledAs?: Circumstances["calledAs"],
    listener?: Omit<Nested, "perform">,
  ): Promise<Result> {
    const decide = async (call: Call<Result>): Promise<Call<Result>> => {
      const permitted = await passGate(this.caller, this.policy, call, ask);
      const nested = this.#nested(ask, listener);
      return { ...permitted, run: (running) => permitted.run(running, nested) };
    };
    return journalRefusals(this.caller, "call", async () => {
      const call = await prepare();
      try {
        return await this.#hooks.around(call, decide, { signal, calledAs });
      } catch (error) {
        throw error instanceof Refusal ? error.about(call.subject) : error;
      }
    });
  }

  /** `name` is an id as a person gives it. */
  async server(name: string, server: string): Promise<Approved<Server>> {
    return approvedServer(await this.served.named(name), server);
  }

  /** Starts it if it is not running. */
  async toolsOf(server: Approved<Server>): Promise<ToolList> {
    return (await this.pool.connect(server)).tools();
  }

  async approveTools(server: Approved<Server>, hash: string, asks?: Asker): Promise<ToolList> {
    const { approveTools } = await import("./servers/approved-tools.ts");
    const connection = await this.pool.connect(server);
    await journalRefusals(this.caller, "approve", () =>
      approveTools(server, connection, hash, asks),
    );
    return connection.tools();
  }

  async close(): Promise<void> {
    await this.#hooks.endSession();
    await Promise.all([
      this.#stopWatching(),
      this.pool.keepOnly([]),
      this.programs.close(),
      this.modules.close(),
      this.#drift.settled(),
    ]);
  }

  #nested(ask: Ask, listener?: Omit<Nested, "perform">): Nested {
    return {
      perform: (prepare, signal) => this.perform(prepare, ask, signal),
      report: (message) => this.#options.onLog?.("progress", asShown(message)),
      ...listener,
    };
  }

  /** What was read earlier is not enough to start code from: the sealed copy is hashed again. */
  async #start(
    known: Approved<Server>,
    onLog: (line: string) => void,
    signal: AbortSignal,
  ): Promise<Connection> {
    // Loaded on first use, since most runtimes start no server.
    const { connectServer } = await import("./servers/connection.ts");
    const { name } = known.contribution;
    const server = await this.server(refKey(known.sealed), name);
    if (
      server.hash !== known.hash ||
      server.sealed.workspace.root !== known.sealed.workspace.root
    ) {
      throw new Refusal("source-changed", `${name} changed as it was starting.`, "Try again.");
    }
    return connectServer(server, {
      caller: this.caller,
      policy: this.policy,
      abilities: this.#abilitiesFor(server),
      onLaunch: this.#options.onLaunch,
      signal,
      proxyFor: this.#options.proxyFor,
      onToolsChanged: this.#options.onChange,
      onLog: (line) => {
        onLog(line);
        this.#options.onLog?.(`${server.sealed.id}/${name}`, line);
      },
    });
  }

  /** Roots can change which folders a server opens, and a version 1 approval was given without. */
  #abilitiesFor(server: Server): Promise<Abilities> {
    const pins = this.by === "agent" ? readApprovedTools(server) : undefined;
    const isVersion1 = pins !== undefined && pins.texts === undefined;
    return Promise.resolve(this.abilities).then((all) =>
      isVersion1 ? { ...all, roots: false } : all,
    );
  }

  async #stopUnapproved(): Promise<void> {
    if (this.#options.syncsDeliveries) {
      void this.#drift.request();
    }
    // A ledger that cannot be read approves nothing.
    const served = await this.served.all().catch(() => []);
    this.#options.onChange?.();
    await Promise.all([
      this.pool.keepOnly(served.flatMap(approvedServers)),
      this.programs.keepOnly(served),
      this.modules.stopUnapproved(),
    ]);
  }
}
