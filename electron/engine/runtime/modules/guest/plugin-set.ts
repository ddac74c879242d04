import type { Identity, Registered, SealedFiles, Surroundings, ToolResult } from "../wire.ts";
import { checkDefinition, type PluginDefinition } from "./definition.ts";
import { Loader } from "./loader.ts";
import { callTool } from "./pipeline.ts";
import { servicesFor } from "./sandbox.ts";
import { promptRegistry } from "./sections.ts";
import { type Services, settle } from "./settle.ts";
import { ToolRegistry } from "./tool-registry.ts";
import { reasonOf, refusing } from "./unsupported.ts";

/** The modules of one caller, with the context and the registries that they share. */
export class PluginSet {
  readonly #definitions = new Map<string, PluginDefinition>();
  readonly #registered: Registered;
  readonly #tools: ToolRegistry;
  readonly #services: Services;
  readonly #sessionId: string;
  readonly #context: object;
  #settingUp: string | undefined;

  constructor({ sessionId, directory, paths }: Surroundings, builtIn: Registered) {
    const sandbox = { id: "local", driver: "local", kind: "local", cwd: directory };
    const writer = (): string => this.#writer();
    this.#registered = builtIn;
    this.#tools = new ToolRegistry(builtIn.tools);
    this.#services = servicesFor(sandbox);
    this.#sessionId = sessionId;
    const registries = {
      tools: this.#tools.forPlugins(writer),
      prompt: promptRegistry(builtIn, writer),
    };
    const context = {
      sessionId,
      threadId: sessionId,
      location: refusing({ directory }, "ctx.location", ["space", "project"]),
      sandbox,
      paths,
      plugin: refusing(registries, "ctx.plugin", ["mcp"]),
    };
    this.#context = refusing(context, "ctx", ["model", "settings", "config", "events"]);
  }

  async import(owner: string, files: SealedFiles, entry: string): Promise<Identity> {
    const definition = checkDefinition(await new Loader(files).defaultExport(entry));
    this.#definitions.set(owner, definition);
    return { id: definition.id, kind: definition.kind, optIn: definition.optIn === true };
  }

  async setup(owner: string, options: object): Promise<void> {
    const definition = this.#definitions.get(owner);
    this.#settingUp = owner;
    try {
      await settle(definition?.setup(this.#context, options), this.#services);
    } catch (thrown) {
      throw new Error(`plugin setup failed: ${definition?.id}: ${reasonOf(thrown)}`);
    } finally {
      this.#settingUp = undefined;
    }
  }

  registered(): Registered {
    return { ...this.#registered, tools: this.#tools.listed() };
  }

  call(name: string, input: unknown): Promise<ToolResult> {
    const tool = this.#tools.added(name);
    if (tool === undefined) {
      throw new Error(`Unknown tool: ${name}`);
    }
    return callTool(tool, input, this.#sessionId, this.#services);
  }

  #writer(): string {
    if (this.#settingUp === undefined) {
      throw new Error("The registries are closed. Tools and the prompt change only during setup.");
    }
    return this.#settingUp;
  }
}
