import type { CallToolResult } from "@modelcontextprotocol/server";
import { Refusal } from "../../../../shared/failure.ts";
import type { ToolDefinition } from "../../../../shared/runtime.ts";
import type { Received } from "../../delivery/received.ts";
import type { ToolInput } from "../calls.ts";
import type { Call } from "../gate.ts";
import type { Prepare, ToolEvents } from "../providers/provider.ts";
import { PROVIDERS } from "../providers/providers.ts";
import type { Runtime } from "../runtime.ts";
import { withSoundOutputSchema } from "./output-schema.ts";
import { toolNames } from "./tool-names.ts";

/** Under a second name, a tool would escape the agent's own rules about it. */
function refuseRelayed({ operation, subject }: Call<unknown>, received: Received): void {
  if (operation.type === "mcp" && received.hasServer(operation.extension, operation.server)) {
    throw new Refusal(
      "not-found",
      `This agent has the server ${operation.server} of ${operation.extension} under its own name.`,
      "Call the tool there. If this session does not have that server, start a new one.",
    ).about(subject);
  }
}

/** The tools of every provider, under the gateway's names. */
export class Tools {
  readonly #runtime: Runtime;
  readonly #events: ToolEvents;
  /** Names outlive their offer, so that a call of one that is gone learns the reason. */
  readonly #known = new Map<string, Prepare>();

  constructor(runtime: Runtime, events: ToolEvents) {
    this.#runtime = runtime;
    this.#events = events;
  }

  async list(received: Received): Promise<ToolDefinition[]> {
    const served = await this.#runtime.served.all();
    const lists = PROVIDERS.map((provider) =>
      provider.list(served, this.#runtime, this.#events, received),
    );
    const listed: ToolDefinition[] = [];
    const tools = (await Promise.all(lists)).flat();
    for (const [name, tool] of toolNames(tools, this.#runtime.caller, this.#events.warn)) {
      this.#known.set(name, tool.prepare);
      if (tool.definition !== undefined) {
        listed.push({ ...withSoundOutputSchema(tool.definition), name });
      }
    }
    return listed;
  }

  async prepare(name: string, input: ToolInput, received: Received): Promise<Call<CallToolResult>> {
    if (!this.#known.has(name)) {
      await this.list(received);
    }
    const prepare = this.#known.get(name) ?? (await this.#unlisted(name));
    const call = await prepare(this.#runtime, input);
    refuseRelayed(call, received);
    return call;
  }

  /** The tool of a server that is not approved, or not up, is refused with that reason. */
  async #unlisted(name: string): Promise<Prepare> {
    const [id = "", ...rest] = name.split("__");
    const unknown = new Refusal(
      "not-found",
      `There is no tool named ${name}.`,
      "List the tools again.",
    );
    const sealed = await this.#runtime.served.named(`plugin:${id}`).catch((error: unknown) => {
      throw error instanceof Refusal && error.code === "not-found" ? unknown : error;
    });
    for (const provider of PROVIDERS) {
      const prepare = await provider.unlisted?.(sealed, rest.join("__"), this.#runtime);
      if (prepare !== undefined) {
        return prepare;
      }
    }
    throw unknown;
  }
}
