import type {
  CallToolResult,
  ContentBlock,
  GetPromptResult,
  ReadResourceResult,
} from "@modelcontextprotocol/client";
import { NESTING_DEPTH } from "./limits.ts";
import { SHORTEST_SECRET, secretForms, shortSecretPattern } from "./secret-forms.ts";

const MARK = "[redacted]";
/** The parts of a tool's definition that no call depends on. */
const PROSE = new Set(["title", "description", "default", "examples"]);
/** The parts of a content block that a mark would make invalid. */
const ENCODED = new Set(["data", "blob", "mimeType", "lastModified"]);
/** A number with fewer digits is far more often a count than a secret. */
const SHORTEST_NUMBER = 3;

/** Whether a short secret is looked for in the value of this key. */
type Scope = (key: string) => boolean;

function binaryOf(block: ContentBlock): string {
  if (block.type === "resource") {
    return "blob" in block.resource ? block.resource.blob : "";
  }
  return block.type === "image" || block.type === "audio" ? block.data : "";
}

/** `hidden` has a 1 for each character that must go. Each run of them becomes one mark. */
function masked(text: string, hidden: Uint8Array): string {
  let shown = "";
  let from = 0;
  for (let start = hidden.indexOf(1); start !== -1; start = hidden.indexOf(1, from)) {
    const end = hidden.indexOf(0, start);
    shown += text.slice(from, start) + MARK;
    from = end === -1 ? text.length : end;
  }
  return shown + text.slice(from);
}

/** Takes one server's secrets out of whatever that server says. */
export class Redactor {
  readonly #lasting: string[];
  #forms: string[];
  readonly #short: RegExp | undefined;

  constructor(secrets: string[]) {
    this.#lasting = [...new Set(secrets.flatMap(secretForms))];
    this.#forms = this.#lasting;
    this.#short = shortSecretPattern(secrets);
  }

  /** A sign-in's, which change while the server runs. They replace the last ones. */
  setTokens(tokens: string[]): void {
    this.#forms = [...new Set([...this.#lasting, ...tokens.flatMap(secretForms)])];
  }

  text(text: string): string {
    return this.#withoutShort(this.#withoutLong(text));
  }

  /** For text that was cut short, and so may end in the beginning of a secret. */
  unfinished(text: string): string {
    const hidden = this.#find(text);
    for (const form of this.#forms) {
      const opening = form.slice(0, SHORTEST_SECRET);
      let start = text.indexOf(opening, text.length - form.length);
      while (start !== -1 && !form.startsWith(text.slice(start))) {
        start = text.indexOf(opening, start + 1);
      }
      hidden.fill(1, start === -1 ? text.length : start);
    }
    return this.#withoutShort(masked(text, hidden));
  }

  /** A copy of parsed JSON, keys included. Throws when it is nested too deeply. */
  json<Value>(value: Value): Value {
    return this.#copy(value, () => true) as Value;
  }

  /** A short secret may also be the name of a tool or a parameter, which has to stay as it is. */
  definition<Value>(value: Value): Value {
    return this.#copy(value, (key) => PROSE.has(key)) as Value;
  }

  /** For a list that was approved, and saved, with a short secret still in it. */
  saved<Value>(tool: Value): Value {
    return this.#short === undefined ? tool : this.definition(tool);
  }

  result(result: CallToolResult): CallToolResult {
    // Clients join the text blocks, and so would put a split secret together again.
    const joined = result.content
      .map((block) => (block.type === "text" ? block.text : ""))
      .join("");
    const hidden = this.#occursIn(joined) ? this.#find(joined) : undefined;
    let offset = 0;
    const content = result.content.map((block): ContentBlock => {
      if (block.type === "text" && hidden !== undefined) {
        const own = hidden.subarray(offset, offset + block.text.length);
        offset += own.length;
        return { ...block, text: masked(block.text, own) };
      }
      // A mark in the middle of base64 would make the whole result invalid.
      return this.#occursIn(binaryOf(block)) ? { type: "text", text: MARK } : block;
    });
    const blocks = this.#copy(content, (key) => !ENCODED.has(key)) as ContentBlock[];
    return { ...this.json({ ...result, content: [] }), content: blocks };
  }

  prompt({ description, messages }: GetPromptResult): GetPromptResult {
    const { content } = this.result({ content: messages.map((message) => message.content) });
    return {
      description: description && this.text(description),
      messages: content.map((block, index) => ({
        role: messages[index]?.role ?? "user",
        content: block,
      })),
    };
  }

  resource({ contents }: ReadResourceResult): ReadResourceResult {
    const whole = contents.map((each) =>
      "blob" in each && this.#occursIn(each.blob) ? { uri: each.uri, text: MARK } : each,
    );
    return { contents: this.#copy(whole, (key) => !ENCODED.has(key)) as typeof contents };
  }

  #withoutLong(text: string): string {
    return this.#occursIn(text) ? masked(text, this.#find(text)) : text;
  }

  #withoutShort(text: string): string {
    return this.#short === undefined ? text : text.replace(this.#short, MARK);
  }

  #isShortSecret(digits: string): boolean {
    return digits.length >= SHORTEST_NUMBER && this.#withoutShort(digits) === MARK;
  }

  #occursIn(text: string): boolean {
    return this.#forms.some((form) => text.includes(form));
  }

  #find(text: string): Uint8Array {
    const hidden = new Uint8Array(text.length);
    for (const form of this.#forms) {
      for (let at = text.indexOf(form); at !== -1; at = text.indexOf(form, at + form.length)) {
        hidden.fill(1, at, at + form.length);
      }
    }
    return hidden;
  }

  #copy(value: unknown, scope: Scope, key: string = "", depth: number = 0): unknown {
    if (typeof value === "string") {
      return scope(key) ? this.text(value) : this.#withoutLong(value);
    }
    if (typeof value === "number") {
      const digits = String(value);
      return this.#occursIn(digits) || (scope(key) && this.#isShortSecret(digits)) ? MARK : value;
    }
    if (typeof value !== "object" || value === null) {
      return value;
    }
    if (depth >= NESTING_DEPTH) {
      throw new Error(`Its answer is nested more than ${NESTING_DEPTH} levels deep.`);
    }
    if (Array.isArray(value)) {
      return value.map((item) => this.#copy(item, scope, key, depth + 1));
    }
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [
        this.#withoutLong(name),
        this.#copy(item, scope, name, depth + 1),
      ]),
    );
  }
}
