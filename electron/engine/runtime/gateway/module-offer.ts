import { setTimeout as sleep } from "node:timers/promises";
import type { ReadResourceResult, Resource } from "@modelcontextprotocol/server";
import type { BuiltInTool } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { toFailure } from "../../base/files/system-error.ts";
import { untrusted } from "../../delivery/untrusted.ts";
import { BUILT_IN_OWNER } from "../modules/built-ins.ts";
import { switchedOnCall } from "../modules/calls.ts";
import type { ModuleSet } from "../modules/modules.ts";
import { definitionOf, nameableOf, promptOf } from "../modules/offer.ts";
import type { Runtime } from "../runtime.ts";
import type { OfferedTool, ToolEvents } from "./tools.ts";

export const PROMPT_URI = "plugseal://prompt";

// A client waits this long for modules that are starting. Later ones are announced when they are up.
const START_GRACE_MS = 5000;
const LATE = Symbol("late");

const PROMPT_RESOURCE: Resource = {
  uri: PROMPT_URI,
  name: "prompt",
  description: "The prompt that the approved plugins have composed.",
  mimeType: "text/plain",
};

/** What the caller's modules and the built-ins that are switched on add to the gateway. */
export class ModuleOffer {
  readonly #runtime: Runtime;
  readonly #events: ToolEvents;

  constructor(runtime: Runtime, events: ToolEvents) {
    this.#runtime = runtime;
    this.#events = events;
  }

  async tools(): Promise<OfferedTool[]> {
    const runtime = this.#runtime;
    const tools = (await this.#ifUp())?.registered.tools ?? [];
    return tools.map((tool) => ({
      ...nameableOf(tool),
      definition: definitionOf(tool),
      prepare: (input) =>
        tool.owner === undefined
          ? switchedOnCall(runtime.modules, tool.name as BuiltInTool, input)
          : runtime.prepare.moduleTool({ kind: "plugin", id: tool.owner }, tool.name, input),
    }));
  }

  /** For a client that is connecting. Empty where there is no prompt, or none yet. */
  async instructions(): Promise<string[]> {
    const set = await this.#ifUp();
    return set === undefined ? [] : [this.#promptOf(set)];
  }

  async resources(): Promise<Resource[]> {
    return (await this.#ifUp()) === undefined ? [] : [PROMPT_RESOURCE];
  }

  async readPrompt(signal: AbortSignal): Promise<ReadResourceResult> {
    const set = await this.#runtime.modules.current(signal);
    if (set === undefined) {
      const message = "No approved plugin composes a prompt.";
      throw new Refusal("not-found", message, "List the resources again.");
    }
    return { contents: [{ uri: PROMPT_URI, text: this.#promptOf(set) }] };
  }

  #promptOf(set: ModuleSet): string {
    return untrusted(BUILT_IN_OWNER, promptOf(set, this.#runtime.caller.root));
  }

  /** A set that fails offers nothing, and affects nothing else of the gateway's. */
  async #ifUp(): Promise<ModuleSet | undefined> {
    const starting = this.#runtime.modules.current().catch((error: unknown) => {
      const { message, hint } = toFailure(error);
      this.#events.warn(`${message} ${hint}`);
      return undefined;
    });
    const set = await Promise.race([starting, sleep(START_GRACE_MS, LATE, { ref: false })]);
    if (set === LATE) {
      void starting.then(this.#events.onChange);
      return undefined;
    }
    return set;
  }
}
