import type { Prompt, Resource, ResourceTemplateType } from "@modelcontextprotocol/server";
import type { ServerText } from "../../../../shared/runtime.ts";
import type { Received } from "../../delivery/received.ts";
import { untrusted } from "../../delivery/untrusted.ts";
import { type Approved, approvedServers, type Sealed, type Server } from "../../trust/approved.ts";
import { gatewayNames } from "../gateway-names.ts";
import { type ToolEvents, warnOf } from "../providers/provider.ts";
import { isUp } from "../providers/server.ts";
import type { Runtime } from "../runtime.ts";
import { approvedInstructions, definitionsOf } from "./server-texts.ts";

/** No server may pose as a skill or as a plugin's instructions. */
export const OWN_URI: RegExp = /^plugseal:/i;

interface Running {
  server: Approved<Server>;
  texts: ServerText[];
}

/** The prompts, resources and instructions of the servers that one client reaches by the gateway. */
export class GatheredTexts {
  readonly #runtime: Runtime;
  readonly #events: ToolEvents;
  readonly #received: Received;

  constructor(runtime: Runtime, events: ToolEvents, received: Received) {
    this.#runtime = runtime;
    this.#events = events;
    this.#received = received;
  }

  instructions(served: Approved<Sealed>[]): string[] {
    return this.#serversOf(served).flatMap((server) => {
      try {
        const text = approvedInstructions(server, this.#runtime);
        return text === undefined ? [] : [untrusted(server.sealed.id, text)];
      } catch (error) {
        warnOf(this.#events, error);
        return [];
      }
    });
  }

  /** By the gateway's name for each. */
  async prompts(): Promise<Map<string, { server: Approved<Server>; prompt: Prompt }>> {
    const all = (await this.#running()).flatMap(({ server, texts }) =>
      definitionsOf(texts, "prompt").map((prompt) => {
        const parts = [server.sealed.id, server.contribution.name, prompt.name];
        return { server, prompt, parts, kind: "server" };
      }),
    );
    return gatewayNames(all);
  }

  /** They keep their URIs, which tools' results link to. */
  async resources(): Promise<Resource[]> {
    return definitionsOf(await this.#foreign(), "resource");
  }

  async templates(): Promise<ResourceTemplateType[]> {
    return definitionsOf(await this.#foreign(), "template");
  }

  /** The servers that answer for this URI. One that lists it comes before those that only could. */
  async holdersOf(uri: string): Promise<Approved<Server>[]> {
    const running = await this.#running();
    const listing = running.filter(({ texts }) =>
      texts.some(({ kind, name }) => kind === "resource" && name === uri),
    );
    const holders: Approved<Server>[] = [];
    for (const { server } of listing.length > 0 ? listing : running) {
      if (await (await this.#runtime.pool.connect(server)).hasResource(uri)) {
        holders.push(server);
      }
    }
    return holders;
  }

  async #foreign(): Promise<ServerText[]> {
    return (await this.#running())
      .flatMap(({ texts }) => texts)
      .filter(({ name }) => !OWN_URI.test(name));
  }

  #serversOf(served: Approved<Sealed>[]): Approved<Server>[] {
    return served
      .flatMap(approvedServers)
      .filter(
        ({ sealed, contribution }) => !this.#received.hasServer(sealed.id, contribution.name),
      );
  }

  /** The list of tools reports a server that fails. */
  async #running(): Promise<Running[]> {
    const runtime = this.#runtime;
    const lists = this.#serversOf(await runtime.served.all()).map(async (server) =>
      (await isUp(server, runtime, this.#events))
        ? [{ server, texts: (await runtime.toolsOf(server)).texts }]
        : [],
    );
    return (await Promise.allSettled(lists)).flatMap((each) =>
      each.status === "fulfilled" ? each.value : [],
    );
  }
}
