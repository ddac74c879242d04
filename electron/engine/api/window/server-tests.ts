import { setTimeout as sleep } from "node:timers/promises";
import type { CallToolResult } from "@modelcontextprotocol/client";
import { Refusal } from "../../../../shared/failure.ts";
import type { CallInput } from "../../../../shared/ipc.ts";
import type { ServerTest, ToolReply } from "../../../../shared/ipc-results.ts";
import type { CallQuestion } from "../../../../shared/runtime.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Call } from "../../runtime/gate.ts";
import { Runtime } from "../../runtime/runtime.ts";
import type { Connection } from "../../runtime/servers/connection.ts";
import { parseToolInput } from "../../runtime/tool-input.ts";
import { journalRefusals } from "../../state/journal/journal.ts";
import type { Approved, Server } from "../../trust/approved.ts";
import { commit, propose } from "../decide.ts";
import { requireYes, told, unlessCancelled } from "./ask-approval.ts";
import { replyOf } from "./tool-reply.ts";
import type { WorkspaceSession } from "./workspace-session.ts";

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
  readonly #here: WorkspaceSession;
  readonly #tests = new Map<string, Test>();
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(here: WorkspaceSession) {
    const notify = (): void => this.#notifySoon();
    const { proxyFor } = here.host;
    this.#runtime = new Runtime(here.workspace, { onChange: notify, onLog: notify, proxyFor });
    this.#here = here;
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

  approveTools(input: CallInput<"approveTools">): Promise<"approved" | "cancelled"> {
    return this.#changing(async () => {
      const { ref, server } = input;
      this.#running(input);
      const intent = { runtime: this.#runtime, name: refKey(ref), server };
      const proposal = await propose(this.#here.context(), "approveTools", intent);
      const ask = async (): Promise<string> => {
        const { hash, withheld } = proposal.list;
        if (hash !== input.hash) {
          const message = `The tools of ${server} changed while you were reading them.`;
          throw new Refusal("boundary-mismatch", message, "Read them again.");
        }
        const tools = withheld.map(({ tool, change }) => ({ name: tool.name, change }));
        await requireYes(this.#here.host, {
          action: "approve-tools",
          id: ref.id,
          server,
          tools,
          hash,
        });
        await this.#runtime.server(refKey(ref), server);
        this.#running(input);
        return hash;
      };
      return told("approved", commit(proposal, { ask }));
    });
  }

  call(request: CallInput<"callTool">): Promise<ToolReply | null> {
    const { ref, server, tool } = request;
    const ask = async (question: CallQuestion): Promise<boolean> => {
      const isAllowed = await this.#here.host.confirm({ action: "test-call", ...question });
      this.#running(request);
      return isAllowed;
    };
    return this.#changing(async () => {
      const input = parseToolInput(request.input);
      this.#running(request);
      const prepare = (): Promise<Call<CallToolResult>> =>
        this.#runtime.prepare.server(ref, server, tool, input);
      return unlessCancelled(this.#runtime.perform(prepare, ask).then(replyOf));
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
      this.#here.host.serversChanged();
    }
  }

  /** A server can exit while nothing is asked of it. */
  async #notifyAtEnd(connection: Connection): Promise<void> {
    while (!connection.closed) {
      await sleep(CHECK_EVERY_MS);
    }
    this.#here.host.serversChanged();
  }

  #notifySoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#here.host.serversChanged();
    }, NOTIFY_AFTER_MS);
  }
}
