import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import {
  acceptedContent,
  type ElicitResult,
  type InputRequiredResult,
  inputRequired,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { questionLines } from "../../../../shared/call-question.ts";
import type { CallAnswer, CallQuestion } from "../../../../shared/runtime.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import type { Ask, Call } from "../gate.ts";
import type { Form } from "../servers/caller.ts";

const MAX_OPEN_QUESTIONS = 100;

// A form with no field can be accepted by a client without showing it.
const FORM = {
  type: "object",
  properties: { approve: { type: "boolean", title: "Allow this call", default: false } },
  required: ["approve"],
} satisfies Parameters<typeof inputRequired.elicit>[0]["requestedSchema"];

const ALWAYS = { type: "boolean", title: "Always for this tool", default: false } as const;

/** Ends this round of a request. The client asks its user, and makes the request again. */
export class QuestionPending extends Error {
  readonly result: InputRequiredResult;

  constructor(result: InputRequiredResult) {
    super("The user is being asked.");
    this.result = result;
  }
}

export function formFor(question: CallQuestion): Form {
  const properties = { ...FORM.properties, ...(question.offersAlways && { always: ALWAYS }) };
  return { message: questionLines(question).join("\n"), requestedSchema: { ...FORM, properties } };
}

/** `requestState` comes back with the answer. */
export function putOff(form: Form, requestState: string): QuestionPending {
  const approval = inputRequired.elicit(form);
  return new QuestionPending(inputRequired({ inputRequests: { approval }, requestState }));
}

/** What the user did with the form that this request comes back from. */
export function filledIn({ mcpReq }: Pick<ServerContext, "mcpReq">): ElicitResult {
  const given = mcpReq.inputResponses?.approval as Partial<ElicitResult> | undefined;
  if (given?.action === "accept") {
    const content = acceptedContent(mcpReq.inputResponses, "approval") as ElicitResult["content"];
    return { action: "accept", content };
  }
  return { action: given?.action === "decline" ? "decline" : "cancel" };
}

export function answerIn({ content }: ElicitResult): CallAnswer {
  return content?.approve === true && (content.always === true ? "always" : true);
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
        return answerIn(filledIn({ mcpReq }));
      }
      throw putOff(formFor(question), this.#issue({ asked, call, request }));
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
