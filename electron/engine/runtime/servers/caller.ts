import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import type {
  Client,
  ClientCapabilities,
  ElicitRequestFormParams,
  ElicitResult,
  Progress,
} from "@modelcontextprotocol/client";
import type { Redactor } from "./redact.ts";

/** What the client behind Plugseal can do. A server is told the same, and so acts as it would by hand. */
export interface Abilities {
  roots: boolean;
  elicitation: boolean;
}

export type Form = Pick<ElicitRequestFormParams, "message" | "requestedSchema">;

/** Whoever waits for one call. All that it is given is redacted. */
export interface Listener {
  progress?(progress: Progress): void;
  elicit?(form: Form): Promise<ElicitResult>;
}

/** Answers what a server asks of its client. It is never given a model. */
export class Caller {
  readonly #root: string;
  readonly #abilities: Partial<Abilities>;
  readonly #redactor: Redactor;
  readonly #waiting: Listener[] = [];

  constructor(root: string, abilities: Partial<Abilities>, redactor: Redactor) {
    this.#root = root;
    this.#abilities = abilities;
    this.#redactor = redactor;
  }

  get capabilities(): ClientCapabilities {
    const { roots, elicitation } = this.#abilities;
    return { ...(roots && { roots: {} }), ...(elicitation && { elicitation: { form: {} } }) };
  }

  answerFor(client: Client): void {
    if (this.#abilities.roots) {
      const root = { uri: pathToFileURL(this.#root).href, name: basename(this.#root) };
      client.setRequestHandler("roots/list", () => ({ roots: [root] }));
    }
    if (this.#abilities.elicitation) {
      client.setRequestHandler("elicitation/create", ({ params }) => this.#elicit(params as Form));
    }
  }

  async during<Result>(listener: Listener, call: () => Promise<Result>): Promise<Result> {
    this.#waiting.push(listener);
    try {
      return await call();
    } finally {
      this.#waiting.splice(this.#waiting.indexOf(listener), 1);
    }
  }

  /** A form does not say which call it belongs to. They all have one user, so the newest carries it. */
  async #elicit({ message, requestedSchema }: Form): Promise<ElicitResult> {
    const form = {
      message: this.#redactor.text(message),
      requestedSchema: this.#redactor.definition(requestedSchema),
    };
    return this.#waiting.findLast(({ elicit }) => elicit)?.elicit?.(form) ?? { action: "cancel" };
  }
}
