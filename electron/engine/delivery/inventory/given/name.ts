import type { McpTransport } from "../../../../../shared/extension.ts";
import { hostOf } from "../../../formats/mcp-transport.ts";

const RUNNER =
  /(?:^|[\\/])(?:npx|bunx?|pnpm|yarn|uvx?|pipx|docker|podman|node|deno|python[\d.]*|dnx)(?:\.\w+)?$/;
const SUBCOMMAND = /^(?:run|dlx|exec|tool|x)$/;
const TAKES_VALUE =
  /^(?:-[evpuw]|--(?:env|env-file|volume|mount|name|network|platform|user|workdir|publish|pull|entrypoint|from|with|python|directory|package|registry))$/;
const SAYS_NOTHING =
  /^(?:mcp|server|api|www|index|main|dist|build|src|bin|cli|modelcontextprotocol)$/i;
const MAX_LENGTH = 48;

/** A name that every agent's config takes, and that no tool's name can be mistaken in. */
export function plainName(name: string): string {
  const plain = name.replace(/[^\w-]+/g, "-").replace(/_{2,}/g, "_");
  return plain.slice(0, MAX_LENGTH).replace(/^[_-]+|[_-]+$/g, "") || "server";
}

/** The last step of a package's name or a path that tells it from others. */
export function nameInPath(path: string): string {
  const bare = path.replace(/(?<=\w)(?:@|==|:(?![\\/])).*$|\.(?:[cm]?[jt]s|py|git|exe)$/, "");
  const names = bare
    .replace(/\$\{[^{}]*\}/g, "")
    .split(/[\\/]/)
    .map((step) => step.split(/[^A-Za-z\d]+/).filter((word) => word && !SAYS_NOTHING.test(word)));
  return plainName(names.findLast((words) => words.length > 0)?.join("-") ?? "");
}

/** For a server that came with no name. Its secrets have been taken out. */
export function nameFor(transport: McpTransport): string {
  if (transport.type !== "stdio") {
    const host = hostOf(transport.url)?.replace(/:\d+$/, "") ?? "";
    const isLocal = /^(?:localhost|[\d.]+|\[.*\])$/.test(host);
    const labels = host.split(".").slice(0, -1);
    return isLocal ? "local" : nameInPath(labels.filter((each) => each.length > 2).join("/"));
  }
  const { command, args } = transport;
  const subject = args.find(
    (word, index) =>
      !word.startsWith("-") && !SUBCOMMAND.test(word) && !TAKES_VALUE.test(args[index - 1] ?? ""),
  );
  return nameInPath(RUNNER.test(command) ? (subject ?? command) : command);
}
