import type { CompleteRequestParams, CompleteResult, Server } from "@modelcontextprotocol/server";
import packageJson from "../../../../package.json" with { type: "json" };
import type { ExtensionRef } from "../../../../shared/extension.ts";
import type { ServerText, ToolDefinition } from "../../../../shared/runtime.ts";
import { WHOLE_AGENT } from "../../agents/hooking.ts";
import type { Approved, Server as Upstream } from "../../trust/approved.ts";
import { readApprovedTools } from "../../trust/approved-tools.ts";
import { type ToolEvents, warnOf } from "../providers/provider.ts";
import { isUp, warnOfWithheld } from "../providers/server.ts";
import { promptCall, resourceCall, serverCall } from "../providers/server-call.ts";
import type { Runtime } from "../runtime.ts";
import { listedMeanwhile } from "../sign-in/listed-meanwhile.ts";
import { agentBehind, announceChange, CAPABILITIES, InstructingServer } from "./client.ts";
import { markPresence } from "./presence.ts";
import type { RelayedServer } from "./relayed-server.ts";
import { approvedInstructions, definitionsOf } from "./server-texts.ts";
import { protocolError, ToolRequests } from "./tool-requests.ts";

/** One approved server, with its tools, prompts and resources under their own names. */
export class Relay {
  readonly #relayed: RelayedServer;
  readonly #plugin: ExtensionRef;
  readonly #name: string;
  readonly #runtime: Runtime;
  readonly #events: ToolEvents;
  readonly #requests: ToolRequests;
  #server: Server | undefined;
  #unmark: (() => void) | undefined;

  constructor(relayed: RelayedServer) {
    const onChange = (): void => announceChange(this.#server);
    relayed.onChange = onChange;
    this.#relayed = relayed;
    this.#plugin = { kind: "plugin", id: relayed.names.id };
    this.#name = relayed.names.server;
    this.#runtime = relayed.runtime;
    this.#events = { onChange, warn: (line: string) => relayed.log("plugseal", line) };
    this.#requests = new ToolRequests(this.#runtime, { signsForms: false });
  }

  createServer(): Server {
    const about = { name: this.#name, version: packageJson.version };
    const server = new InstructingServer(about, {
      capabilities: { ...CAPABILITIES, completions: {} },
    });
    server.onAbilities = (abilities) => this.#relayed.greet(abilities);
    // The list of tools reports what is wrong.
    server.instructionsFor = () => this.#instructions().catch(() => undefined);
    this.#requests.serve(server, {
      list: (context) => {
        if (agentBehind(server, context) === WHOLE_AGENT) {
          this.#unmark ??= markPresence(this.#runtime.caller.home, this.#relayed.names);
        }
        return this.#tools();
      },
      prepare: (tool, input) => serverCall(this.#plugin, this.#name, tool)(this.#runtime, input),
    });
    this.#serveTexts(server);
    this.#server = server;
    return server;
  }

  close(): Promise<void> {
    this.#unmark?.();
    return this.#runtime.close();
  }

  #serveTexts(server: Server): void {
    server.setRequestHandler("prompts/list", async () => ({
      prompts: definitionsOf(await this.#texts(), "prompt"),
    }));
    server.setRequestHandler("resources/list", async () => ({
      resources: definitionsOf(await this.#texts(), "resource"),
    }));
    server.setRequestHandler("resources/templates/list", async () => ({
      resourceTemplates: definitionsOf(await this.#texts(), "template"),
    }));
    server.setRequestHandler(
      "prompts/get",
      ({ params: { name, arguments: input = {} } }, context) =>
        this.#requests.fetch(server, context, { name, input }, async () =>
          promptCall(this.#runtime, await this.#relayed.approved(), name, input),
        ),
    );
    server.setRequestHandler("resources/read", ({ params: { uri } }, context) =>
      this.#requests.fetch(server, context, { name: uri }, async () =>
        resourceCall(this.#runtime, await this.#relayed.approved(), uri),
      ),
    );
    server.setRequestHandler("completion/complete", ({ params }, { mcpReq }) =>
      this.#complete(params, mcpReq.signal).catch(protocolError),
    );
  }

  /** The user is typing, and cannot be asked at each key. So a rule that asks leaves no suggestions. */
  async #complete(params: CompleteRequestParams, signal: AbortSignal): Promise<CompleteResult> {
    const server = await this.#relayed.approved();
    const tool = params.ref.type === "ref/prompt" ? "prompts/get" : "resources/read";
    const { verdict } = this.#runtime.policy.decide(
      { type: "mcp", extension: server.sealed.id, server: this.#name, tool },
      "picked",
    );
    return verdict === "allow"
      ? (await this.#runtime.pool.connect(server)).complete(params, signal)
      : { completion: { values: [] } };
  }

  /** Sealed code has no pins until its first start, and a client is given instructions only once. */
  async #instructions(): Promise<string | undefined> {
    const server = await this.#relayed.approved();
    if (server.codeIsSealed && readApprovedTools(server) === undefined) {
      await isUp(server, this.#runtime, this.#events);
    }
    return approvedInstructions(server, this.#runtime);
  }

  #texts(): Promise<ServerText[]> {
    return this.#relayed
      .approved()
      .then(async (server) => (await this.#runtime.toolsOf(server)).texts)
      .catch(() => []);
  }

  /** It stays connected with no tools, so that they appear as soon as the cause is gone. */
  async #tools(): Promise<ToolDefinition[]> {
    let server: Approved<Upstream> | undefined;
    try {
      server = await this.#relayed.approved();
      const list = await this.#runtime.toolsOf(server);
      warnOfWithheld(server, list, this.#events);
      return list.offered;
    } catch (error) {
      warnOf(this.#events, error);
      return server ? listedMeanwhile(server, error) : [];
    }
  }
}
