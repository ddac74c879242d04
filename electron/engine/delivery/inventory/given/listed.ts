import { Refusal } from "../../../../../shared/failure.ts";
import type { JsonObject } from "../../../../../shared/json-object.ts";
import type { RegistryWay } from "../../../../../shared/new-server.ts";
import type {
  Input,
  ListedPackage,
  ListedServer,
  Remote,
} from "../../../sources/mcp-registry/reply-schema.ts";
import { type Choice, choicesOf } from "../../../sources/mcp-registry/ways.ts";
import { fieldName, type GivenEntry } from "./entry.ts";
import { nameInPath } from "./name.ts";

/** Collects the optional inputs that have no value, since an empty one is not the same as none. */
type LeftOut = string[];

function fieldFor(name: string, { isRequired, default: usual }: Input): string {
  const fallback = usual?.replace(/[{}]/g, "") ?? (isRequired ? undefined : "");
  return `\${${name}${fallback === undefined ? "" : `:-${fallback}`}}`;
}

/** A field is told to be secret by its name, which is what keeps it out of a command line. */
function nameOf(label: string, { isSecret }: Input): string {
  const name = fieldName(label);
  return isSecret && !/(?:TOKEN|SECRET|PASSWORD|KEY)$/.test(name) ? `${name}_SECRET` : name;
}

function withVariables(text: string, variables: Record<string, Input> = {}): string {
  return text.replace(/\{([^{}]+)\}/g, (written, key: string) => {
    const input = Object.hasOwn(variables, key) ? variables[key] : undefined;
    return input === undefined
      ? written
      : (input.value ?? fieldFor(nameOf(key, input), { ...input, isRequired: true }));
  });
}

function textOf(name: string, input: Input): string | undefined {
  if (input.value !== undefined) {
    return withVariables(input.value, input.variables);
  }
  return input.isRequired || input.default !== undefined ? fieldFor(name, input) : undefined;
}

function tableOf(inputs: Input[], isEnvironment: boolean, leftOut: LeftOut): JsonObject {
  const pairs = inputs.flatMap(({ name = "", ...input }) => {
    const field = isEnvironment && /^\w+$/.test(name) ? name : fieldName(name);
    // An empty key counts as none, and an empty header would stand in the way of signing in.
    const optional = isEnvironment && input.isSecret ? fieldFor(field, input) : undefined;
    const text = textOf(field, input) ?? optional;
    if (text === undefined) {
      leftOut.push(name);
    }
    return text === undefined ? [] : [[name, text]];
  });
  return Object.fromEntries(pairs);
}

function argumentsOf(inputs: Input[], isRunners: boolean, leftOut: LeftOut): string[] {
  return inputs.flatMap((input, index) => {
    const flag = input.type === "named" && input.name !== undefined ? [input.name] : [];
    const label = input.valueHint ?? input.name ?? `argument ${index + 1}`;
    // The schema has no way to say that a flag such as `--rm` takes no value.
    if (isRunners && (input.value ?? input.default ?? input.valueHint) === undefined) {
      return input.isRequired ? flag : [];
    }
    const text = textOf(nameOf(label, input), input);
    if (text === undefined) {
      leftOut.push(flag[0] ?? label);
      return [];
    }
    return [...flag, text];
  });
}

function packageFields(way: RegistryWay, listed: ListedPackage, leftOut: LeftOut): JsonObject {
  const { identifier, version } = listed;
  const env = tableOf(listed.environmentVariables ?? [], true, leftOut);
  const before = argumentsOf(listed.runtimeArguments ?? [], true, leftOut);
  const after = argumentsOf(listed.packageArguments ?? [], false, leftOut);
  if (way === "oci") {
    const hasVersion = !version || /[:@][^/]*$/.test(identifier);
    const passed = Object.keys(env).flatMap((name) => ["-e", name]);
    const own = before.filter((word) => !["run", "-i", "--rm"].includes(word));
    const image = hasVersion ? identifier : `${identifier}:${version}`;
    return {
      command: "docker",
      args: ["run", "-i", "--rm", ...own, ...passed, image, ...after],
      env,
    };
  }
  const release = version ? `${identifier}@${version}` : identifier;
  const args = [...before.filter((word) => word !== "-y"), release, ...after];
  return way === "npm"
    ? { command: "npx", args: ["-y", ...args], env }
    : { command: "uvx", args, env };
}

function remoteFields(
  { type, url = "", headers, variables }: Remote,
  leftOut: LeftOut,
): JsonObject {
  return {
    type,
    url: withVariables(url, variables),
    headers: tableOf(headers ?? [], false, leftOut),
  };
}

function chosen(server: ListedServer, wanted: string | undefined): Choice {
  const choices = choicesOf(server);
  const choice = choices.find(({ way }) => way === (wanted ?? way));
  if (choice !== undefined) {
    return choice;
  }
  const ways = choices.map(({ way }) => `#${way}`).join(", ");
  throw new Refusal(
    "unsupported-format",
    `${server.name} is not listed in ${ways === "" ? "a" : "that"} form that Plugseal can start.`,
    ways === ""
      ? "Paste the command from its README, or download its .mcpb bundle and import that."
      : `End its name with one of: ${ways}.`,
  );
}

/** A server of the MCP registry, as the entry that a client would write for it. */
export function listedEntry(server: ListedServer, wanted?: string): GivenEntry {
  const choice = chosen(server, wanted);
  const leftOut: LeftOut = [];
  const fields =
    choice.way === "remote"
      ? remoteFields(choice.remote, leftOut)
      : packageFields(choice.way, choice.listed, leftOut);
  const [namespace = "", name = ""] = server.name.split("/");
  return {
    name: nameInPath(`${namespace.replaceAll(".", "/")}/${name}`),
    fields,
    listing: { type: "listing", name: server.name, version: server.version, way: choice.way },
    notes: [
      `It is ${server.name} ${server.version} in the MCP registry, which checks who owns a name and not what a server does.`,
      ...(leftOut.length > 0
        ? [
            `These optional inputs are left out: ${leftOut.join(", ")}. To set one, paste the server's JSON with it instead.`,
          ]
        : []),
    ],
  };
}
