import type { McpTransport } from "../../../shared/extension.ts";
import { isObject, type JsonObject } from "../../../shared/json-object.ts";
import { quoteName } from "../base/config/problem.ts";
import { Unusable } from "./unusable.ts";

const TYPES = new Map<string, McpTransport["type"]>([
  ["stdio", "stdio"],
  ["local", "stdio"],
  ["http", "http"],
  ["streamable-http", "http"],
  ["streamablehttp", "http"],
  ["streamable_http", "http"],
  ["remote", "http"],
  ["sse", "sse"],
]);

const COMMON_FIELDS = ["type", "enabled", "disabled", "title", "description", "note"];
const STDIO_FIELDS = [...COMMON_FIELDS, "command", "args", "env", "env_vars", "cwd"];
const REMOTE_FIELDS = [...COMMON_FIELDS, "url", "headers", "http_headers", "bearer_token_env_var"];

const VARIABLE_NAME = /^[A-Za-z_][\w.-]*$/;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const AUTHORITY = /^https?:\/\/([^/?#\\]+)/i;

/** The fields that `readTransport` takes in, or that only describe the server. */
export function fieldsRead({ type }: McpTransport): string[] {
  return type === "stdio" ? STDIO_FIELDS : REMOTE_FIELDS;
}

/** Ports and switches are often written without quotes. */
function word(value: unknown, field: string): string {
  const text = typeof value === "number" || typeof value === "boolean" ? String(value) : value;
  if (typeof text !== "string" || text.includes("\0")) {
    throw new Unusable(`Its "${field}" holds something other than text.`);
  }
  return text;
}

export function wordList(value: unknown, field: string): string[] {
  const list = value ?? [];
  if (!Array.isArray(list)) {
    throw new Unusable(`Its "${field}" is not a list.`);
  }
  return list.map((item) => word(item, field));
}

export function requireCommand({ command }: JsonObject): string {
  if (typeof command !== "string" || command.trim() === "") {
    throw new Unusable('It has no "command", as text.');
  }
  return word(command, "command");
}

function pairs(value: unknown, field: string): [string, string][] {
  const map = value ?? {};
  if (!isObject(map)) {
    throw new Unusable(`Its "${field}" is not an object.`);
  }
  return Object.entries(map).map(([name, text]) => [name, word(text, field)]);
}

function stdioTransport(fields: JsonObject): McpTransport {
  const passed = wordList(fields.env_vars, "env_vars").map(
    (name) => [name, `\${${name}}`] as const,
  );
  const env = [...passed, ...pairs(fields.env, "env")];
  const odd = env.find(([name]) => !VARIABLE_NAME.test(name));
  if (odd !== undefined) {
    throw new Unusable(`${quoteName(odd[0])} cannot be the name of a variable.`);
  }
  return {
    type: "stdio",
    command: requireCommand(fields),
    args: wordList(fields.args, "args"),
    ...(env.length === 0 ? {} : { env: Object.fromEntries(env) }),
    ...(fields.cwd ? { cwd: word(fields.cwd, "cwd") } : {}),
  };
}

/** Undefined where a variable decides the host, or where the text is no web address. */
export function hostOf(url: string): string | undefined {
  const authority = AUTHORITY.exec(url)?.[1];
  const isFixed = authority !== undefined && !authority.includes("${");
  return isFixed && URL.canParse(url) ? new URL(url).host : undefined;
}

function requireUrl(fields: JsonObject): string {
  const url = word(fields.url ?? "", "url").trim();
  if (url === "") {
    throw new Unusable("Its address is empty: the author left it for you to fill in.");
  }
  const isVariable = url.startsWith("${") || AUTHORITY.exec(url)?.[1]?.includes("${");
  if (/\p{Cc}/u.test(url) || (!isVariable && hostOf(url) === undefined)) {
    throw new Unusable("Its address is not an http or https URL.");
  }
  return url;
}

function remoteTransport(type: "http" | "sse", fields: JsonObject): McpTransport {
  const url = requireUrl(fields);
  const headers = [...pairs(fields.headers, "headers"), ...pairs(fields.http_headers, "headers")];
  if (fields.bearer_token_env_var) {
    const name = word(fields.bearer_token_env_var, "bearer_token_env_var");
    headers.push(["Authorization", `Bearer \${${name}}`]);
  }
  const odd = headers.find(([name, text]) => !HEADER_NAME.test(name) || /[\r\n]/.test(text));
  if (odd !== undefined) {
    throw new Unusable(`Its header ${quoteName(odd[0])} is not one that HTTP can carry.`);
  }
  return { type, url, headers: Object.fromEntries(headers) };
}

function typeOf({ type, command, url }: JsonObject): McpTransport["type"] {
  if (typeof type === "string") {
    const known = TYPES.get(type.trim().toLowerCase());
    if (known === undefined) {
      throw new Unusable(`Plugseal does not know the transport ${quoteName(type)}.`);
    }
    return known;
  }
  if ((command === undefined) === (url === undefined)) {
    throw new Unusable('It needs either a "command" or a "url".');
  }
  return url === undefined ? "stdio" : "http";
}

/** One server's entry, as any of the agents spell it. */
export function readTransport(fields: JsonObject): McpTransport {
  if (fields.disabled === true || fields.enabled === false) {
    throw new Unusable("Its author switched it off.");
  }
  const type = typeOf(fields);
  return type === "stdio" ? stdioTransport(fields) : remoteTransport(type, fields);
}
