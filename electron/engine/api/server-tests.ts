import { setTimeout as sleep } from "node:timers/promises";
import type { CallToolResult } from "@modelcontextprotocol/client";
import { Refusal } from "../../../shared/failure.ts";
import type { CallInput } from "../../../shared/ipc.ts";
import type { ServerTest, ToolReply } from "../../../shared/ipc-results.ts";
import type { Asker, ToolList } from "../../../shared/runtime.ts";
import { refKey } from "../../../shared/workspace.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Ask, Call } from "../runtime/gate.ts";
import { serverCall } from "../runtime/providers/server-call.ts";
import { Runtime, type RuntimeOptions } from "../runtime/runtime.ts";
import type { Connection } from "../runtime/servers/connection.ts";
import { parseToolInput } from "../runtime/tool-input.ts";
import { journalRefusals } from "../state/journal/journal.ts";
import type { Approved, Server } from "../trust/approved.ts";
import { type Context, commit, propose } from "./decide.ts";
import type { ToolsYes } from "./decisions/rules.ts";
import { replyOf } from "./tool-reply.ts";

type ServerRef = CallInput<"getServerTest">;

interface Test {
  server: Approved<Server>;
  /** Absent while it starts, and when it failed to. */
  connection?: Connection;
}

// A server can log thousands of lines a second, and the page reads the whole log each time.
const NOTIFY_AFTER_MS = 150;
const CHECK_EVERY_MS = 500;

function keyOf({ ref, server }: ServerRef): string {
  return JSON.stringify([refKey(ref), server]);
}

/** The servers that a person tries out in the window. Each passes the same gate as a gateway's. */
export class ServerTests {
  readonly #runtime: Runtime;
  readonly #onChange: () => void;
  readonly #tests = new Map<string, Test>();
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(
    workspace: Workspace,
    { proxyFor, serversChanged }: Pick<RuntimeOptions, "proxyFor"> & { serversChanged(): void },
  ) {
    const notify = (): void => this.#notifySoon();
    this.#runtime = new Runtime(workspace, { onChange: notify, onLog: notify, proxyFor });
    this.#onChange = serversChanged;
  }

  async read(target: ServerRef): Promise<ServerTest> {
    const test = this.#tests.get(keyOf(target));
    const log = test ? this.#runtime.pool.logOf(test.server) : [];
    try {
      return { log, tools: await test?.connection?.tools() };
    } catch (error) {
      const ended = expectedFailure(error);
      return ended.code === "cancelled" ? { log } : { log, ended };
    }
  }

  start(target: ServerRef): Promise<null> {
    return this.#changing(() =>
      journalRefusals(this.#runtime.caller, "start", async () => {
        const test: Test = {
          server: await this.#runtime.server(refKey(target.ref), target.server),
        };
        this.#assertOpen();
        this.#tests.set(keyOf(target), test);
        test.connection = await this.#runtime.pool.connect(test.server);
        void this.#notifyAtEnd(test.connection);
        return null;
      }),
    );
  }

  stop(target: ServerRef): Promise<null> {
    return this.#changing(async () => {
      const test = this.#tests.get(keyOf(target));
      this.#tests.delete(keyOf(target));
      await (test && this.#runtime.pool.stop(test.server));
      return null;
    });
  }

  /** `confirm` throws unless the person said yes to the list. */
  approveTools(
    context: Context,
    { asks, ...target }: ServerRef & { asks?: Asker },
    confirm: (list: ToolList) => Promise<void>,
  ): Promise<ToolList> {
    return this.#changing(async () => {
      this.#running(target);
      const intent = { runtime: this.#runtime, name: refKey(target.ref), server: target.server };
      const proposal = await propose(context, "approveTools", intent);
      const ask = async (): Promise<ToolsYes> => {
        await confirm(proposal.list);
        await this.#runtime.server(intent.name, intent.server);
        this.#running(target);
        return { hash: proposal.list.hash, asks };
      };
      return commit(proposal, { ask });
    });
  }

  call(request: CallInput<"callTool">, confirm: Ask): Promise<ToolReply> {
    const { ref, server, tool } = request;
    const ask: Ask = async (question, signal) => {
      const isAllowed = await confirm(question, signal);
      this.#running(request);
      return isAllowed;
    };
    return this.#changing(async () => {
      const input = parseToolInput(request.input);
      this.#running(request);
      const prepare = (): Promise<Call<CallToolResult>> =>
        serverCall(ref, server, tool)(this.#runtime, input);
      return this.#runtime.perform(prepare, ask).then(replyOf);
    });
  }

  close(): Promise<void> {
    this.#isClosed = true;
    this.#tests.clear();
    return this.#runtime.close();
  }

  #assertOpen(): void {
    if (this.#isClosed) {
      throw new Refusal("cancelled", "The workspace was closed.", "Open it again.");
    }
  }

  /** The runtime would start a server on use, and here only Start may. */
  #running(target: ServerRef): Connection {
    const connection = this.#tests.get(keyOf(target))?.connection;
    if (connection === undefined || connection.closed) {
      throw new Refusal("server-failed", `${target.server} is not running.`, "Start it again.");
    }
    return connection;
  }

  async #changing<Value>(work: () => Promise<Value>): Promise<Value> {
    try {
      return await work();
    } finally {
      this.#onChange();
    }
  }

  /** A server can exit while nothing is asked of it. */
  async #notifyAtEnd(connection: Connection): Promise<void> {
    while (!connection.closed) {
      await sleep(CHECK_EVERY_MS);
    }
    this.#onChange();
  }

  #notifySoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#onChange();
    }, NOTIFY_AFTER_MS);
  }
}
