import type { Server, ServerContext } from "@modelcontextprotocol/server";
import packageJson from "../../../../package.json" with { type: "json" };
import type { Workspace } from "../../base/workspace.ts";
import { Received } from "../../delivery/received.ts";
import { modulesIfUp } from "../providers/module.ts";
import type { ToolEvents } from "../providers/provider.ts";
import { Runtime, type RuntimeOptions } from "../runtime.ts";
import { agentBehind, InstructingServer } from "./client.ts";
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
import { pendingQuestion, protocolError, ToolRequests } from "./tool-requests.ts";
import { Tools } from "./tools.ts";

const CHANGING = { listChanged: true };
const PROMPT_ARGUMENTS = [{ name: "arguments", description: "What to work on.", required: false }];

/** Everything that is approved for one workspace, as one MCP server. */
export class Gateway {
  readonly #runtime: Runtime;
  readonly #tools: Tools;
  readonly #events: ToolEvents;
  readonly #requests: ToolRequests;
  #server: Server | undefined;

  constructor(caller: Workspace, flags: RuntimeOptions["flags"], log: (line: string) => void) {
    const onChange = (): void => this.#announceChange();
    const onLog = (source: string, line: string): void => log(`[${source}] ${line}`);
    this.#runtime = new Runtime(caller, {
      flags,
      onChange,
      onLog,
      syncsDeliveries: true,
      servesAgent: true,
    });
    this.#events = { onChange, warn: (line: string) => onLog("plugseal", line) };
    this.#requests = new ToolRequests(this.#runtime);
    this.#tools = new Tools(this.#runtime, this.#events);
  }

  /** The low-level server, because what is offered is worked out anew for each request. */
  async createServer(): Promise<Server> {
    // A ledger that cannot be read is reported by the first list, where a client shows it.
    const served = await this.#runtime.served.all().catch(() => []);
    const set = await modulesIfUp(this.#runtime, this.#events);
    const server = new InstructingServer(
      { name: "plugseal", version: packageJson.version },
      { capabilities: { tools: CHANGING, prompts: CHANGING, resources: CHANGING } },
    );
    server.instructionsFor = (context) => {
      const received = this.#received(server, context);
      const lacking = served.filter((sealed) => !received.hasInstructions(sealed));
      const composed = set ? [composedPrompt(set, this.#runtime)] : [];
      return [serverInstructions(lacking), ...composed].join("\n\n");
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
      return { prompts };
    });
    server.setRequestHandler("prompts/get", async ({ params }) => {
      const prompt = await requirePrompt(served, params.name).catch(protocolError);
      const text = promptText(prompt, params.arguments?.arguments ?? "");
      return { messages: [{ role: "user", content: { type: "text", text } }] };
    });
  }

  #serveResources(server: Server): void {
    const { served } = this.#runtime;
    server.setRequestHandler("resources/list", async (_, context) => ({
      resources: [
        ...(await listResources(served, this.#received(server, context)).catch(protocolError)),
        ...((await modulesIfUp(this.#runtime, this.#events)) ? [PROMPT_RESOURCE] : []),
      ],
    }));
    server.setRequestHandler("resources/templates/list", () => ({
      resourceTemplates: [SKILL_FILE_TEMPLATE],
    }));
    server.setRequestHandler("resources/read", async ({ params: { uri } }, context) => {
      if (uri === PROMPT_URI) {
        return readPrompt(this.#runtime, context.mcpReq.signal).catch(protocolError);
      }
      const instructions = await readInstructions(served, uri).catch(protocolError);
      return (
        instructions ??
        this.#runtime
          .perform(() => skillCall(served, uri), this.#requests.asker(server, context))
          .catch(pendingQuestion)
          .catch(protocolError)
      );
    });
  }

  /** A client that is gone, or is not listening, loses nothing: every call is checked anyway. */
  #announceChange(): void {
    const server = this.#server;
    if (server !== undefined) {
      void Promise.allSettled([
        server.sendToolListChanged(),
        server.sendPromptListChanged(),
        server.sendResourceListChanged(),
      ]);
    }
  }
}
