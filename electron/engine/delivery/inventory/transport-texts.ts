import type { McpTransport } from "../../../../shared/extension.ts";

/** One piece of text in a server's entry. */
export interface Spot {
  place: "command-line" | "env" | "header" | "url";
  /** For a message, such as `env.API_TOKEN` or `args[2]`. */
  field: string;
  /** What the text is a value of: a variable, a header, or the flag before an argument. */
  name: string;
}

type Change = (text: string, spot: Spot) => string;

function mapValues(
  values: Record<string, string>,
  place: "env" | "header",
  change: Change,
): Record<string, string> {
  const table = place === "env" ? "env" : "headers";
  return Object.fromEntries(
    Object.entries(values).map(([name, text]) => [
      name,
      change(text, { place, field: `${table}.${name}`, name }),
    ]),
  );
}

function flagBefore(args: string[], index: number): string {
  const word = args[index - 1] ?? "";
  return /^--?[\w-]+$/.test(word) ? word : "";
}

/** A copy with every text changed. The command line comes last. */
export function mapTexts(transport: McpTransport, change: Change): McpTransport {
  if (transport.type !== "stdio") {
    return {
      type: transport.type,
      url: change(transport.url, { place: "url", field: "url", name: "url" }),
      headers: mapValues(transport.headers, "header", change),
    };
  }
  const { command, args, env, cwd } = transport;
  const variables = env && mapValues(env, "env", change);
  const word = (text: string, field: string, name: string = ""): string =>
    change(text, { place: "command-line", field, name });
  return {
    type: "stdio",
    command: word(command, "command"),
    args: args.map((text, index) => word(text, `args[${index}]`, flagBefore(args, index))),
    ...(variables === undefined ? {} : { env: variables }),
    ...(cwd === undefined ? {} : { cwd: word(cwd, "cwd") }),
  };
}
