import { isObject } from "../../../../../shared/json-object.ts";
import { REFERENCE } from "../references.ts";
import { HEADER } from "./command.ts";
import type { GivenEntry } from "./entry.ts";
import { wordsOf } from "./fields.ts";

const BRIDGE = /^(?:npx|bunx|pnpm dlx)(?: -y| --yes)? mcp-remote(?:@[\w.]+)?$/;
const NOTE =
  "mcp-remote is left out: Plugseal connects by itself, and keeps the sign-in in the vault.";

/** What its flags say of the server. Undefined if one of them does something else. */
function optionsOf(words: string[]): { type?: string; headers: Map<string, string> } | undefined {
  const headers = new Map<string, string>();
  let type: string | undefined;
  const rest = words.toReversed();
  for (let flag = rest.pop(); flag !== undefined; flag = rest.pop()) {
    const [, name, value = ""] = HEADER.exec(rest.at(-1) ?? "") ?? [];
    if (flag === "--header" && name !== undefined) {
      headers.set(name, value);
      rest.pop();
    } else if (flag === "--transport") {
      type = rest.pop()?.startsWith("sse") ? "sse" : "http";
    } else if (flag !== "--allow-http" && flag !== "--debug") {
      return undefined;
    }
  }
  return { type, headers };
}

/**
 * `npx mcp-remote <url>` is for clients that cannot connect or sign in. It would keep its tokens
 * in plain files, so the server behind it is added in its place.
 */
export function withoutBridge(entry: GivenEntry): GivenEntry {
  const words = wordsOf(entry.fields) ?? [];
  const at = words.findIndex((word) => /^https?:\/\//i.test(word));
  const options = BRIDGE.test(words.slice(0, at).join(" ")) && optionsOf(words.slice(at + 1));
  const { command: _command, args: _args, type: _type, env = {}, ...others } = entry.fields;
  if (at < 0 || !options || !isObject(env)) {
    return entry;
  }
  const unused = new Set(Object.keys(env));
  const filled = (text: string): string =>
    text.replace(REFERENCE, (whole, name: string) => {
      unused.delete(name);
      return Object.hasOwn(env, name) ? String(env[name]) : whole;
    });
  const headers = Object.fromEntries(
    [...options.headers].map(([key, text]) => [key, filled(text)]),
  );
  const fields = { ...others, type: options.type, url: words[at], headers };
  return unused.size > 0 ? entry : { ...entry, fields, notes: [...(entry.notes ?? []), NOTE] };
}
