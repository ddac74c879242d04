import { isAbsolute, posix, relative, resolve, sep } from "node:path";
import type { AgentId } from "../../../../shared/delivery.ts";
import type { McpTransport } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { isInside } from "../../base/files/inside.ts";
import { minimalEnvironment } from "../../base/process/environment.ts";
import type { Workspace } from "../../base/workspace.ts";
import { fieldsRead, readTransport, wordList } from "../../formats/mcp-transport.ts";
import { Unusable } from "../../formats/unusable.ts";
import { isUntranslatable, PROJECT_FOLDER, reference, translateReferences } from "./references.ts";

/** A server's entry in a plugin's terms. It still holds its secrets. */
interface Definition {
  transport: McpTransport;
  /** Settings that only the agent knows, and that are not carried over. */
  dropped: string[];
  /** Why it would not work as a plugin. */
  obstacles: Refusal[];
}

const NEEDS_THE_AGENT = ["envFile", "auth", "authProviderType", "headersHelper"];
const CARRIED_OTHERWISE = ["environment", "httpUrl", "env_http_headers", "oauth"];
const ONLY_DESCRIBES = ["title", "description", "note"];

export function cannotAdopt(why: string, hint: string): Refusal {
  return new Refusal("unsupported-format", `Plugseal cannot take it as it is. ${why}`, hint);
}

/** An entry's texts are its fields, and the members of its lists and tables. */
function translated(agent: AgentId, value: unknown, depth: number = 2): unknown {
  if (typeof value === "string") {
    return translateReferences(agent, value);
  }
  if (typeof value !== "object" || value === null || depth === 0) {
    return value;
  }
  const member = (each: unknown): unknown => translated(agent, each, depth - 1);
  return Array.isArray(value)
    ? value.map(member)
    : Object.fromEntries(Object.entries(value).map(([key, each]) => [key, member(each)]));
}

/** The entry under the field names that the plugin reader knows. */
function commonFields(agent: AgentId, entry: JsonObject): JsonObject {
  const { urlTransport } = ADAPTERS[agent];
  const { enabled: _on, disabled: _off, ...fields } = entry;
  if (Array.isArray(entry.command)) {
    const [command, ...args] = entry.command;
    Object.assign(fields, { command, args: [...args, ...wordList(entry.args, "args")] });
  }
  fields.env ??= entry.environment;
  if (entry.httpUrl !== undefined) {
    Object.assign(fields, { type: "http", url: entry.httpUrl });
  } else if (urlTransport !== undefined && entry.url !== undefined) {
    fields.type ??= urlTransport;
  }
  if (isObject(entry.env_http_headers)) {
    const pairs = Object.entries(entry.env_http_headers);
    fields.headers = Object.fromEntries(pairs.map(([key, name]) => [key, reference(`${name}`)]));
  }
  return fields;
}

function obstaclesOf(agent: AgentId, entry: JsonObject): Refusal[] {
  const obstacles: Refusal[] = [];
  if (entry.enabled === false || entry.disabled === true) {
    obstacles.push(cannotAdopt("It is switched off.", "Switch it on first, or delete its entry."));
  }
  for (const field of NEEDS_THE_AGENT.filter((each) => entry[each])) {
    const hint = `Give the values in its variables or headers instead of "${field}".`;
    obstacles.push(cannotAdopt(`It relies on "${field}", which Plugseal does not apply.`, hint));
  }
  for (const [field, value] of Object.entries(entry)) {
    if (isUntranslatable(agent, JSON.stringify(value))) {
      const why = `Its "${field}" holds a placeholder that Plugseal would read otherwise than the agent.`;
      obstacles.push(cannotAdopt(why, "Write out the value that it stands for."));
    }
  }
  return obstacles;
}

/** An agent starts a server in the project, and a plugin has to ask for that. */
function startingFolder({ root, personal }: Workspace, cwd: string = "."): string | undefined {
  const given = cwd.startsWith(PROJECT_FOLDER) ? `.${cwd.slice(PROJECT_FOLDER.length)}` : cwd;
  const folder = resolve(root, given);
  // For Personal, the project is whichever one calls.
  if (!isInside(root, folder) || (personal && isAbsolute(given)) || /^~|\$\{/.test(given)) {
    return undefined;
  }
  return posix.join(PROJECT_FOLDER, relative(root, folder).replaceAll(sep, "/"));
}

/** A server gets the basic variables, such as `PATH`, without asking. */
function withoutInherited(env: Record<string, string> = {}): Record<string, string> {
  const basic = minimalEnvironment();
  const own = Object.entries(env).filter(
    ([name, text]) => text !== reference(name) || !Object.hasOwn(basic, name),
  );
  return Object.fromEntries(own);
}

function readEntry(agent: AgentId, entry: JsonObject): McpTransport {
  try {
    return readTransport(translated(agent, commonFields(agent, entry)) as JsonObject);
  } catch (error) {
    if (error instanceof Unusable) {
      throw new Refusal("invalid-package", error.message, "Correct its entry in the file.");
    }
    throw error;
  }
}

export function readDefinition(workspace: Workspace, agent: AgentId, entry: unknown): Definition {
  if (!isObject(entry)) {
    throw new Refusal("invalid-package", "Its entry is not an object.", "Correct it in the file.");
  }
  const transport = readEntry(agent, entry);
  const carried = [...fieldsRead(transport), ...CARRIED_OTHERWISE];
  const dropped = Object.keys(entry).filter(
    (field) => !carried.includes(field) || ONLY_DESCRIBES.includes(field),
  );
  const obstacles = obstaclesOf(agent, entry);
  if (transport.type !== "stdio") {
    return { transport, dropped, obstacles };
  }
  const cwd = startingFolder(workspace, transport.cwd);
  if (cwd === undefined) {
    const hint = 'Remove its "cwd", and name its files by their full paths.';
    obstacles.push(cannotAdopt("It starts in a folder other than the project's.", hint));
  }
  const { command, args } = transport;
  const env = withoutInherited(transport.env);
  const variables = Object.keys(env).length > 0 ? { env } : {};
  return { transport: { type: "stdio", command, args, ...variables, cwd }, dropped, obstacles };
}
