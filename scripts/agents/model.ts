import { createServer, type Server } from "node:http";
import { json } from "node:stream/consumers";

export interface ToolCall {
  tool: string;
  input: object;
  /** Codex groups the tools of an MCP server under one. */
  namespace?: string;
}

type Answer = string | ToolCall;

/** The body of a request, in Anthropic's form (`messages`), OpenAI's (`input`) or Google's. */
export interface Turn {
  model: string;
  tools?: { name?: string }[];
  messages?: { content: string | Item[] }[];
  input?: Item[];
}

interface Item {
  type: string;
  content?: unknown;
  output?: unknown;
  is_error?: boolean;
}

/**
 * A function runs while the agent waits for the model. What it returns is the answer, and if it
 * returns nothing the next step is.
 */
export type Step = Answer | ((turn: Turn) => Promise<Answer | undefined> | Answer | undefined);

export interface Model {
  server: Server;
  /** The requests that offered tools. The others ask for such things as a title. */
  turns: Turn[];
  /** What the script's functions threw. */
  errors: unknown[];
}

type StreamEvent = { type: string } & Record<string, unknown>;

function anthropicEvents(answer: Answer, id: number, model: string): StreamEvent[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta, reason] =
    typeof answer === "string"
      ? [{ type: "text", text: "" }, { type: "text_delta", text: answer }, "end_turn"]
      : [
          { type: "tool_use", id: `toolu_${id}`, name: answer.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(answer.input) },
          "tool_use",
        ];
  const message = { id: `msg_${id}`, type: "message", role: "assistant", content: [] };
  return [
    { type: "message_start", message: { ...message, model, usage } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: reason }, usage },
    { type: "message_stop" },
  ];
}

function openAiEvents(answer: Answer, id: number): StreamEvent[] {
  const item =
    typeof answer === "string"
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: answer }] }
      : {
          type: "function_call",
          call_id: `call_${id}`,
          name: answer.tool,
          namespace: answer.namespace,
          arguments: JSON.stringify(answer.input),
        };
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  return [
    { type: "response.created", response: { id: `resp_${id}` } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ];
}

function googleEvents(answer: Answer): StreamEvent[] {
  const part =
    typeof answer === "string"
      ? { text: answer }
      : { functionCall: { name: answer.tool, args: answer.input } };
  const candidate = { content: { role: "model", parts: [part] }, finishReason: "STOP" };
  return [{ type: "", candidates: [candidate] }];
}

function eventText(event: StreamEvent): string {
  return `${event.type && `event: ${event.type}\n`}data: ${JSON.stringify(event)}\n\n`;
}

const ENDPOINTS = new Map([
  ["/v1/messages", anthropicEvents],
  ["/v1/responses", openAiEvents],
  ["/v1beta/models/scripted:streamGenerateContent", googleEvents],
]);

const LAST_ANSWER = "Done.";

/** A model that answers each turn with the script's next step, and then only says "Done.". */
export function scriptedModel(script: Step[]): Model {
  const steps = [...script];
  const turns: Turn[] = [];
  const errors: unknown[] = [];
  let requests = 0;

  async function answerTo(turn: Turn): Promise<Answer> {
    const step = steps.shift() ?? LAST_ANSWER;
    try {
      return typeof step === "function" ? ((await step(turn)) ?? answerTo(turn)) : step;
    } catch (error) {
      errors.push(error);
      return LAST_ANSWER;
    }
  }

  const server = createServer(async (request, response) => {
    const eventsFor = ENDPOINTS.get(request.url?.split("?")[0] ?? "");
    // An agent that exits may leave a request half sent.
    const turn = (await json(request).catch(() => undefined)) as Turn | undefined;
    if (eventsFor === undefined || turn === undefined) {
      response.writeHead(404).end();
      return;
    }
    const isTurn = Boolean(turn.tools?.length);
    if (isTurn) {
      turns.push(turn);
    }
    const events = eventsFor(isTurn ? await answerTo(turn) : LAST_ANSWER, ++requests, turn.model);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map(eventText).join(""));
  });
  return { server, turns, errors };
}

/** Every string in a value, one on each line. */
export function textIn(value: unknown): string {
  if (typeof value === "object" && value !== null) {
    return Object.values(value).map(textIn).filter(Boolean).join("\n");
  }
  return typeof value === "string" ? value : "";
}

export interface ToolResult {
  text: string;
  /** Only Claude Code says so. */
  isError: boolean;
}

export function resultsIn({ messages = [], input = [] }: Turn): ToolResult[] {
  const blocks = messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
  const textOf = (body: unknown): string =>
    Array.isArray(body) ? textIn(body.map(({ text }) => text)) : textIn(body);
  return [...blocks, ...input]
    .filter(({ type }) => type === "tool_result" || type === "function_call_output")
    .map((item) => ({
      text: textOf(item.content ?? item.output),
      isError: item.is_error === true,
    }));
}
