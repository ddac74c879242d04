import { setTimeout as sleep } from "node:timers/promises";
import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { commandLine } from "../../../../shared/command-line.ts";
import type { BuiltInTool } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { ToolDefinition } from "../../../../shared/runtime.ts";
import { count } from "../../../../shared/wording.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { toFailure } from "../../base/files/system-error.ts";
import {
  type Approved,
  approvedServers,
  type Sealed,
  type Server,
  serversOf,
} from "../../trust/approved.ts";
import { aliasesOf, type ToolInput } from "../calls.ts";
import type { Call } from "../gate.ts";
import { gatewayNames, type Nameable } from "../gateway-names.ts";
import { isSwitchedOn } from "../modules/built-ins.ts";
import { moduleOf } from "../modules/plan.ts";
import type { Runtime } from "../runtime.ts";
import { builtInTool } from "../tools/built-in.ts";
import { localTools } from "./local-tools.ts";
import type { ModuleOffer } from "./module-offer.ts";
import { programTools } from "./program-tools.ts";

// A list waits this long for a server that is starting. A later one is announced when it is up.
const START_GRACE_MS = 5000;

export interface OfferedTool extends Nameable {
  /** Absent for one that is not listed. A call of one that is withheld says why. */
  definition?: ToolDefinition;
  prepare(input: ToolInput): Promise<Call<CallToolResult>>;
}

export interface ToolEvents {
  onChange(): void;
  warn(message: string): void;
}

/** The gateway's tools: aliases of built-in tools, programs' own, and servers' pinned tools. */
export class Tools {
  readonly #runtime: Runtime;
  readonly #events: ToolEvents;
  readonly #modules: ModuleOffer;
  /** Names outlive their offer, so that a call of one that is gone learns the reason. */
  readonly #known = new Map<string, OfferedTool>();
  readonly #awaited = new WeakSet<Promise<unknown>>();

  constructor(runtime: Runtime, events: ToolEvents, modules: ModuleOffer) {
    this.#runtime = runtime;
    this.#events = events;
    this.#modules = modules;
  }

  async list(): Promise<Tool[]> {
    const served = await this.#runtime.served.all();
    const ofServers = served.flatMap(approvedServers).map((server) => this.#serverTools(server));
    const isOn = await isSwitchedOn(this.#runtime.caller);
    const aliases = served.flatMap((sealed) => this.#aliases(sealed, isOn));
    const ofPrograms = served.flatMap((sealed) => programTools(this.#runtime, sealed));
    const listed: Tool[] = [];
    for (const [name, tool] of gatewayNames([
      ...aliases,
      ...ofPrograms,
      ...served.flatMap((sealed) => localTools(this.#runtime, sealed)),
      ...(await this.#modules.tools()),
      ...(await Promise.all(ofServers)).flat(),
    ])) {
      this.#known.set(name, tool);
      if (tool.definition !== undefined) {
        // Clients compile every output schema as they list, so one bad one would cost them all tools.
        const { outputSchema: _, ...definition } = tool.definition;
        listed.push({ ...definition, name } as Tool);
      }
    }
    return listed;
  }

  async prepare(name: string, input: ToolInput): Promise<Call<CallToolResult>> {
    if (!this.#known.has(name)) {
      await this.list();
    }
    const tool = this.#known.get(name);
    return tool === undefined ? this.#prepareUnlisted(name, input) : tool.prepare(input);
  }

  /** The tool of a server that is not approved, or not up, is refused with that reason. */
  async #prepareUnlisted(name: string, input: ToolInput): Promise<Call<CallToolResult>> {
    const [id = "", server = "", ...tool] = name.split("__");
    const unknown = new Refusal(
      "not-found",
      `There is no tool named ${name}.`,
      "List the tools again.",
    );
    const sealed = await this.#runtime.served.named(`plugin:${id}`).catch((error: unknown) => {
      throw error instanceof Refusal && error.code === "not-found" ? unknown : error;
    });
    if (moduleOf(sealed) !== undefined) {
      return this.#runtime.prepare.moduleTool(sealed, [server, ...tool].join("__"), input);
    }
    if (tool.length > 0 && serversOf(sealed.content).some((each) => each.name === server)) {
      const { offered } = await this.#runtime.toolsOf(
        await this.#runtime.server(refKey(sealed), server),
      );
      if (offered.some((each) => each.name === tool.join("__"))) {
        return this.#runtime.prepare.server(sealed, server, tool.join("__"), input);
      }
    }
    throw unknown;
  }

  #aliases(sealed: Approved<Sealed>, isOn: (tool: BuiltInTool) => boolean): OfferedTool[] {
    return aliasesOf(sealed).map(({ name, description, target }) => {
      const tool = builtInTool(target);
      const definition = {
        name,
        description: `${description}\n\n${tool.description}`.trim(),
        inputSchema: { ...tool.inputSchema },
        annotations: { readOnlyHint: tool.readOnly },
      };
      return {
        kind: "alias",
        parts: [sealed.id, name],
        definition: isOn(target) ? definition : undefined,
        prepare: (input) => this.#runtime.prepare.alias(sealed, name, input),
      };
    });
  }

  async #isUp(server: Approved<Server>): Promise<boolean> {
    const { pool } = this.#runtime;
    const starting = pool.connect(server);
    const grace = Math.max(0, START_GRACE_MS - pool.ageOf(server));
    const isUp = await Promise.race([
      starting.then(() => true),
      sleep(grace, false, { ref: false }),
    ]);
    if (!isUp && !this.#awaited.has(starting)) {
      this.#awaited.add(starting);
      starting.then(this.#events.onChange, (error) => this.#warnOf(error));
    }
    return isUp;
  }

  #warnOf(error: unknown): void {
    const { message, hint } = toFailure(error);
    this.#events.warn(`${message} ${hint}`);
  }

  /** A server that fails has no tools, and affects no other. */
  async #serverTools(server: Approved<Server>): Promise<OfferedTool[]> {
    const { kind, id } = server.sealed;
    const { name } = server.contribution;
    const offer = (tool: string, definition?: ToolDefinition): OfferedTool => ({
      kind: "server",
      parts: [id, name, tool],
      definition,
      prepare: (input) => this.#runtime.prepare.server({ kind, id }, name, tool, input),
    });
    try {
      if (!(await this.#isUp(server))) {
        return [];
      }
      const { offered, withheld } = await this.#runtime.toolsOf(server);
      if (withheld.length > 0) {
        const what = `${count(withheld.length, "tool")} of ${id} withheld until you approve the list.`;
        this.#events.warn(`${what} Read it: ${commandLine(["plugseal", "tools", id, name])}`);
      }
      const withheldNames = new Set(withheld.map(({ tool }) => tool.name));
      return [
        ...offered.map((tool) => offer(tool.name, tool)),
        ...[...withheldNames].map((tool) => offer(tool)),
      ];
    } catch (error) {
      this.#warnOf(error);
      return [];
    }
  }
}
