import type { McpContribution } from "../../../shared/extension.ts";
import { programName } from "./codeagent/programs.ts";

type Declared = Pick<McpContribution, "transport" | "placeholders" | "credentials">;

/** Node.js with a script, or a runner of npm packages, whose sealed script takes its place. */
const STARTS_SCRIPT = /^(?:node [^-]|(?:cmd \/c )?(?:npx|pnpx|bunx|bun x|pnpm dlx|yarn dlx) )/i;

/** The name of a secret that a server takes as an argument. */
export function secretArgument(server: Declared): string | undefined {
  const { transport, placeholders = {}, credentials } = server;
  const words = transport.type === "stdio" ? transport.args : [];
  const names = Object.entries(placeholders)
    .filter(([reference]) => words.some((word) => word.includes(reference)))
    .flatMap(([, placeholder]) => (placeholder.type === "credential" ? placeholder.name : []));
  return credentials.find(({ name, secret }) => secret && names.includes(name))?.name;
}

/** The same, unless the server is a Node.js script, which can get it outside its argument list. */
export function exposedSecret(server: Declared): string | undefined {
  const { transport } = server;
  if (transport.type !== "stdio") {
    return undefined;
  }
  const words = [programName(transport.command), ...transport.args].join(" ");
  // The script's own name stays in the list.
  const args = transport.args.slice(0, STARTS_SCRIPT.test(words) ? 1 : undefined);
  return secretArgument({ ...server, transport: { ...transport, args } });
}
