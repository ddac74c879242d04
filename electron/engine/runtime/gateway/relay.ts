import { Server } from "@modelcontextprotocol/server";
import packageJson from "../../../../package.json" with { type: "json" };
import type { ExtensionRef } from "../../../../shared/extension.ts";
import type { ToolDefinition } from "../../../../shared/runtime.ts";
import type { Workspace } from "../../base/workspace.ts";
import { approvedServer } from "../../trust/approved.ts";
import { type ToolEvents, warnOf } from "../providers/provider.ts";
import { serverCall, warnOfWithheld } from "../providers/server.ts";
import { Runtime, type RuntimeOptions } from "../runtime.ts";
import { ToolRequests } from "./tool-requests.ts";

export interface Relayed {
  /** The plugin's. */
  id: string;
  server: string;
}

/** One approved server, with its tools under their own names. */
export class Relay {
  readonly #plugin: ExtensionRef;
  readonly #name: string;
  readonly #runtime: Runtime;
  readonly #events: ToolEvents;
  readonly #requests: ToolRequests;
  #server: Server | undefined;

  constructor(
    caller: Workspace,
    { id, server }: Relayed,
    flags: RuntimeOptions["flags"],
    log: (line: string) => void,
  ) {
    // A client that is not listening loses nothing: every call is checked anyway.
    const onChange = (): void => void this.#server?.sendToolListChanged().catch(() => undefined);
    const onLog = (source: string, line: string): void => log(`[${source}] ${line}`);
    this.#plugin = { kind: "plugin", id };
    this.#name = server;
    this.#runtime = new Runtime(caller, { flags, onChange, onLog, servesAgent: true });
    this.#events = { onChange, warn: (line: string) => onLog("plugseal", line) };
    this.#requests = new ToolRequests(this.#runtime);
  }

  createServer(): Server {
    this.#server = new Server(
      { name: this.#name, version: packageJson.version },
      { capabilities: { tools: { listChanged: true } } },
    );
    this.#requests.serve(this.#server, {
      list: () => this.#list(),
      prepare: (tool, input) => serverCall(this.#plugin, this.#name, tool)(this.#runtime, input),
    });
    return this.#server;
  }

  close(): Promise<void> {
    return this.#runtime.close();
  }

  /** It stays connected with no tools, so that they appear as soon as the cause is gone. */
  async #list(): Promise<ToolDefinition[]> {
    try {
      const server = approvedServer(await this.#runtime.served.require(this.#plugin), this.#name);
      const { offered, withheld } = await this.#runtime.toolsOf(server);
      warnOfWithheld(server, withheld, this.#events);
      return offered;
    } catch (error) {
      warnOf(this.#events, error);
      return [];
    }
  }
}
