import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import {
  acceptedContent,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { questionLines } from "../../../../shared/call-question.ts";
import type { CallQuestion } from "../../../../shared/runtime.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import type { Ask, Call } from "../gate.ts";

const MAX_OPEN_QUESTIONS = 100;

// A form with no field can be accepted by a client without showing it.
const FORM = {
  type: "object",
  properties: { approve: { type: "boolean", title: "Allow this call", default: false } },
  required: ["approve"],
} satisfies Parameters<typeof inputRequired.elicit>[0]["requestedSchema"];

/** Ends this round of a request. The client asks its user, and makes the request again. */
export class QuestionPending extends Error {
  readonly result: InputRequiredResult;

  constructor(result: InputRequiredResult) {
    super("The user is being asked.");
    this.result = result;
  }
}

/** `requestState` comes back with the answer. */
export function putOff(question: CallQuestion, requestState: string): QuestionPending {
  const message = questionLines(question).join("\n");
  const approval = inputRequired.elicit({ message, requestedSchema: FORM });
  return new QuestionPending(inputRequired({ inputRequests: { approval }, requestState }));
}

export function isYes({ mcpReq }: Pick<ServerContext, "mcpReq">): boolean {
  return acceptedContent(mcpReq.inputResponses, "approval")?.approve === true;
}

/** The new generation says so in each request, and the old one as it connects. */
export function canElicit(
  context: ServerContext,
  atStart: ClientCapabilities | undefined,
): boolean {
  const envelope: Record<string, unknown> = context.mcpReq.envelope ?? {};
  const capabilities = (envelope[CLIENT_CAPABILITIES_META_KEY] ?? atStart) as typeof atStart;
  const elicitation = capabilities?.elicitation;
  return elicitation !== undefined && (elicitation.form !== undefined || !elicitation.url);
}

interface OpenQuestion {
  /** The hash of what was shown. */
  asked: string;
  /** The call that was asked about, and the client's request for it. */
  call: Call<unknown>;
  request: unknown;
}

/** Asks through the client. An answer counts once, and only for the very call that was shown. */
export class Elicitations {
  /** By ticket. */
  readonly #open = new Map<string, OpenQuestion>();

  /** The call that this very request was making when it was put off, as the hooks left it. */
  heldCall({ mcpReq }: ServerContext, request: unknown): Call<unknown> | undefined {
    const open = this.#open.get(mcpReq.requestState<string>() ?? "");
    return isDeepStrictEqual(open?.request, request) ? open?.call : undefined;
  }

  askerFor({ mcpReq }: ServerContext, request?: unknown): Ask {
    return async (question, call) => {
      const { subject, operation } = call;
      const asked = sha256(JSON.stringify([question, subject, operation]));
      const ticket = mcpReq.requestState<string>() ?? "";
      if (this.#open.get(ticket)?.asked === asked) {
        this.#open.delete(ticket);
        return isYes({ mcpReq });
      }
      throw putOff(question, this.#issue({ asked, call, request }));
    };
  }

  #issue(question: OpenQuestion): string {
    const [oldest = ""] = this.#open.keys();
    if (this.#open.size >= MAX_OPEN_QUESTIONS) {
      this.#open.delete(oldest);
    }
    const ticket = randomUUID();
    this.#open.set(ticket, question);
    return ticket;
  }
}
