import type { AgentId } from "../../../shared/delivery.ts";
import type { Contribution } from "../../../shared/extension.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Deliveries, Offer } from "../state/deliveries-schema.ts";
import type { Sealed } from "../trust/approved.ts";
import { labelOf } from "./forms/dialects.ts";
import { isWritten, relaysInForce } from "./relays-in-force.ts";
import { deliveriesAround } from "./server-configs.ts";

/** What one agent gets without the gateway, as of now. A client that is no agent gets nothing. */
export class Received {
  readonly #caller: Workspace;
  readonly #agent: AgentId | undefined;
  #read: Map<Workspace, Deliveries> | undefined;
  #relays: { id: string; server: string }[] | undefined;

  constructor(caller: Workspace, agent: AgentId | undefined) {
    this.#caller = caller;
    this.#agent = agent;
  }

  hasServer(id: string, server: string): boolean {
    const agent = this.#agent;
    if (agent === undefined) {
      return false;
    }
    this.#relays ??= [...relaysInForce(agent, this.#scopes()).relays, ...this.#adopted(agent)];
    return this.#relays.some((relay) => relay.id === id && relay.server === server);
  }

  /** These count even while their entries are missing, so that no rule about them is escaped. */
  #adopted(agent: AgentId): { id: string; server: string }[] {
    return [...this.#scopes().values()]
      .filter(({ links }) => links.some((link) => link.agent === agent))
      .flatMap(({ offers }) => offers.flatMap(({ servers = [] }) => servers))
      .filter(({ from }) => from === "config")
      .map(({ id, name }) => ({ id, server: name }));
  }

  /** A skill, a command or a subagent. */
  has(sealed: Sealed, contribution: Contribution): boolean {
    const label = labelOf(contribution);
    return this.#ask(
      sealed,
      (state, offer, agent) =>
        isWritten(state, offer, agent) &&
        !offer.omissions.some((each) => each.agent === agent && each.part === label),
    );
  }

  hasInstructions(sealed: Sealed): boolean {
    return this.#ask(sealed, ({ copies, entries }, { extension, settings }, agent) => {
      const isSetting = settings.some((each) => each.agent === agent);
      const places = isSetting ? entries : copies.filter((copy) => copy.extension === extension);
      return places.some(({ kind, agents }) => kind === "instructions" && agents.includes(agent));
    });
  }

  #scopes(): Map<Workspace, Deliveries> {
    this.#read ??= deliveriesAround(this.#caller);
    return this.#read;
  }

  /** Of the workspace that serves it. The other one may deliver another version. */
  #ask(
    sealed: Sealed,
    question: (state: Deliveries, offer: Offer, agent: AgentId) => boolean,
  ): boolean {
    const agent = this.#agent;
    if (agent === undefined) {
      return false;
    }
    const [, state] =
      [...this.#scopes()].find(([{ root }]) => root === sealed.workspace.root) ?? [];
    const offer = state?.offers.find(({ extension }) => extension === refKey(sealed));
    return state !== undefined && offer !== undefined && question(state, offer, agent);
  }
}
