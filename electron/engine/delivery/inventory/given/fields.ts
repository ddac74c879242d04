import { isObject, type JsonObject } from "../../../../../shared/json-object.ts";
import type { Spot } from "../transport-texts.ts";
import { blankMarker } from "./blanks.ts";
import { withPrivateVariables } from "./container.ts";
import { shellWords } from "./shell-words.ts";

const WHOLE_COMMAND = /^(?:npx|bunx|pnpm|uvx?|docker|node|python3?|env) /;

function isTexts(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((each) => typeof each === "string");
}

/** What Zed, Windsurf, Continue and others write, under the names that most clients use. */
function inUsualTerms(given: JsonObject): JsonObject {
  const { transport, serverUrl, httpUrl, environment, source: _, ...rest } = given;
  // Whoever adds it wants it on.
  const { disabled: _off, enabled: _on, ...fields } = rest;
  const { path, ...zeds } = isObject(fields.command) ? fields.command : { path: fields.command };
  const usual: JsonObject = {
    type: httpUrl === undefined ? undefined : "http",
    url: httpUrl ?? serverUrl,
    env: environment,
    ...JSON.parse(
      JSON.stringify({
        ...fields,
        ...zeds,
        command: typeof path === "string" ? path.trim() : path,
      }),
    ),
    ...(isObject(transport) ? transport : transport !== undefined && { type: transport }),
  };
  if (typeof usual.url === "string" && /\/sse\/?(?:\?|$)/.test(usual.url)) {
    usual.type ??= "sse";
  }
  return JSON.parse(JSON.stringify(usual));
}

export function wordsOf({ command, args = [] }: JsonObject): string[] | undefined {
  const isWhole = typeof command === "string" && WHOLE_COMMAND.test(command);
  const words = [isWhole ? shellWords(command) : command, args]
    .flat()
    .map((word) => (typeof word === "number" ? String(word) : word));
  if (!isTexts(words) || !Array.isArray(args)) {
    return undefined;
  }
  // Plugseal starts a .cmd file by itself, and the entry then works on every system.
  return /^cmd(?:\.exe)? \/c npx$/i.test(words.slice(0, 3).join(" ")) ? words.slice(2) : words;
}

/** An entry as adoption reads it, with a reference in the place of each blank. */
export function usualFields(given: JsonObject): JsonObject {
  const fields = inUsualTerms(given);
  const [command, ...args] = wordsOf(fields) ?? [];
  const { env = {} } = fields;
  if (command !== undefined && isObject(env)) {
    const line = { command, args, env: env as Record<string, string> };
    Object.assign(fields, withPrivateVariables(line));
  }
  const mark = blankMarker(Object.keys(isObject(fields.env) ? fields.env : {}));
  const marked = (value: unknown, spot: Spot): unknown =>
    typeof value === "string" ? mark(value, spot) : value;

  for (const [key, table] of Object.entries(fields)) {
    const place = key === "env" ? "env" : "header";
    if (/^(?:env|oauth|(?:http_)?headers)$/.test(key) && isObject(table)) {
      const values = Object.entries(table).map(([name, value]) => [
        name,
        marked(value, { place, field: `${key}.${name}`, name }),
      ]);
      fields[key] = Object.fromEntries(values);
    } else if (key === "url" || key === "command") {
      // An empty address is left for the reader too.
      const text = key === "url" && table === "" ? "<server url>" : table;
      fields[key] = marked(text, { place: "url", field: key, name: "" });
    } else if (key === "args" && isTexts(table)) {
      fields[key] = table.map((word, index) => {
        const name = /^--[\w-]+$/.exec(table[index - 1] ?? "")?.[0] ?? "";
        return mark(word, { place: "command-line", field: key, name });
      });
    }
  }
  return fields;
}
