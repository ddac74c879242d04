import type { ReadResourceResult, Server, ServerContext } from "@modelcontextprotocol/server";
import packageJson from "../../../../package.json" with { type: "json" };
import { Refusal } from "../../../../shared/failure.ts";
import { quoteName } from "../../base/config/problem.ts";
import type { Workspace } from "../../base/workspace.ts";
import { Received } from "../../delivery/received.ts";
import type { Call } from "../gate.ts";
import { modulesIfUp } from "../providers/module.ts";
import type { ToolEvents } from "../providers/provider.ts";
import { promptCall, resourceCall } from "../providers/server-call.ts";
import { Runtime, type RuntimeOptions } from "../runtime.ts";
import { agentBehind, announceChange, CAPABILITIES, InstructingServer } from "./client.ts";
import { GatheredTexts, OWN_URI } from "./gathered-texts.ts";
import { offeredPrompts, promptText, requirePrompt, serverInstructions } from "./prompts.ts";
import {
  composedPrompt,
  listResources,
  PROMPT_RESOURCE,
  PROMPT_URI,
  readInstructions,
  readPrompt,
  SKILL_FILE_TEMPLATE,
  skillCall,
} from "./resources.ts";
import { protocolError, ToolRequests } from "./tool-requests.ts";
import { Tools } from "./tools.ts";

const PROMPT_ARGUMENTS = [{ name: "arguments", description: "What to work on.", required: false }];

/** Everything that is approved for one workspace, as one MCP server. */
export class Gateway {
  readonly #runtime: Runtime;
  readonly #tools: Tools;
  readonly #events: ToolEvents;
  readonly #requests: ToolRequests;
  #server: Server | undefined;

  constructor(caller: Workspace, flags: RuntimeOptions["flags"], log: (line: string) => void) {
    const onChange = (): void => announceChange(this.#server);
    const onLog = (source: string, line: string): void => log(`[${source}] ${line}`);
    this.#runtime = new Runtime(caller, {
      flags,
      onChange,
      onLog,
      syncsDeliveries: true,
      servesAgent: true,
    });
    this.#events = { onChange, warn: (line: string) => onLog("plugseal", line) };
    this.#requests = new ToolRequests(this.#runtime, { signsForms: true });
    this.#tools = new Tools(this.#runtime, this.#events);
  }

  /** The low-level server, because what is offered is worked out anew for each request. */
  async createServer(): Promise<Server> {
    // A ledger that cannot be read is reported by the first list, where a client shows it.
    const served = await this.#runtime.served.all().catch(() => []);
    const set = await modulesIfUp(this.#runtime, this.#events);
    const server = new InstructingServer(
      { name: "plugseal", version: packageJson.version },
      { capabilities: CAPABILITIES },
    );
    server.onAbilities = (abilities) => {
      this.#runtime.abilities = abilities;
    };
    server.instructionsFor = async (context) => {
      const received = this.#received(server, context);
      const lacking = served.filter((sealed) => !received.hasInstructions(sealed));
      const composed = set ? [composedPrompt(set, this.#runtime)] : [];
      const ofServers = this.#gathered(server, context).instructions(served);
      return [serverInstructions(lacking), ...ofServers, ...composed].join("\n\n");
    };
    this.#requests.serve(server, {
      list: (context) => this.#tools.list(this.#received(server, context)),
      prepare: (name, input, context) =>
        this.#tools.prepare(name, input, this.#received(server, context)),
    });
    this.#servePrompts(server);
    this.#serveResources(server);
    this.#server = server;
    return server;
  }

  close(): Promise<void> {
    return this.#runtime.close();
  }

  #received(server: Server, context: ServerContext): Received {
    return new Received(this.#runtime.caller, agentBehind(server, context));
  }

  #gathered(server: Server, context: ServerContext): GatheredTexts {
    return new GatheredTexts(this.#runtime, this.#events, this.#received(server, context));
  }

  #servePrompts(server: Server): void {
    const { served } = this.#runtime;
    server.setRequestHandler("prompts/list", async (_, context) => {
      const received = this.#received(server, context);
      const offered = offeredPrompts(await served.all().catch(protocolError));
      const prompts = [...offered]
        .filter(([, { sealed, contribution }]) => !received.has(sealed, contribution))
        .map(([name, { contribution }]) => {
          return { name, description: contribution.description, arguments: PROMPT_ARGUMENTS };
        });
      const ofServers = [...(await this.#gathered(server, context).prompts())]
        .filter(([name]) => !offered.has(name))
        .map(([name, { prompt }]) => ({ ...prompt, name }));
      return { prompts: [...prompts, ...ofServers] };
    });
    server.setRequestHandler("prompts/get", async ({ params }, context) => {
      const { name, arguments: input = {} } = params;
      const isOwn = offeredPrompts(await served.all().catch(protocolError)).has(name);
      const found = isOwn ? undefined : (await this.#gathered(server, context).prompts()).get(name);
      if (found !== undefined) {
        return this.#requests.fetch(server, context, { name, input }, () =>
          promptCall(this.#runtime, found.server, found.prompt.name, input),
        );
      }
      const prompt = await requirePrompt(served, name).catch(protocolError);
      const text = promptText(prompt, input.arguments ?? "");
      return { messages: [{ role: "user", content: { type: "text", text } }] };
    });
  }

  #serveResources(server: Server): void {
    const { served } = this.#runtime;
    server.setRequestHandler("resources/list", async (_, context) => ({
      resources: [
        ...(await listResources(served, this.#received(server, context)).catch(protocolError)),
        ...((await modulesIfUp(this.#runtime, this.#events)) ? [PROMPT_RESOURCE] : []),
        ...(await this.#gathered(server, context).resources()),
      ],
    }));
    server.setRequestHandler("resources/templates/list", async (_, context) => ({
      resourceTemplates: [
        SKILL_FILE_TEMPLATE,
        ...(await this.#gathered(server, context).templates().catch(protocolError)),
      ],
    }));
    server.setRequestHandler("resources/read", async ({ params: { uri } }, context) => {
      if (uri === PROMPT_URI) {
        return readPrompt(this.#runtime, context.mcpReq.signal).catch(protocolError);
      }
      const instructions = await readInstructions(served, uri).catch(protocolError);
      const prepare = (): Promise<Call<ReadResourceResult>> =>
        OWN_URI.test(uri)
          ? skillCall(served, uri)
          : this.#serverResource(this.#gathered(server, context), uri);
      return instructions ?? this.#requests.fetch(server, context, { name: uri }, prepare);
    });
  }

  /** A guess between two servers would send one of them what was meant for the other. */
  async #serverResource(gathered: GatheredTexts, uri: string): Promise<Call<ReadResourceResult>> {
    const [holder, ...others] = await gathered.holdersOf(uri);
    if (holder === undefined) {
      throw new Refusal(
        "not-found",
        `${quoteName(uri)} is not offered.`,
        "List the resources again.",
      );
    }
    if (others.length > 0) {
      const hint = "Connect to the one that you mean through its own relay.";
      throw new Refusal("invalid-input", `More than one server offers ${quoteName(uri)}.`, hint);
    }
    return resourceCall(this.#runtime, holder, uri);
  }
}
