import type { Server } from "../../trust/approved.ts";
import type { Launch } from "./launch.ts";

const NODE = /(?:^|[\\/])node(?:\.exe)?$/i;
const VARIABLE = "MCP_SERVER_ARGUMENTS";
/** A fork or a worker runs it too, and by then the variable is gone. */
const RESTORE = `process.argv.push(...JSON.parse(process.env.${VARIABLE}||'[]'));delete process.env.${VARIABLE}`;

/**
 * Every user of the computer can read an argument list. A Node.js script reads only
 * `process.argv`, so its arguments go through a variable, and are put back before it starts.
 */
export function withSecretsOutOfSight(
  { contribution }: Server,
  launch: Launch,
  values: Record<string, string>,
): Launch {
  const [script = "", ...args] = launch.args;
  const secrets = contribution.credentials.flatMap(({ name, secret }) =>
    secret && values[name] ? values[name] : [],
  );
  const isScript = NODE.test(launch.command) && !script.startsWith("-");
  if (!isScript || !secrets.some((secret) => args.some((word) => word.includes(secret)))) {
    return launch;
  }
  return {
    ...launch,
    args: ["--import", `data:text/javascript,${RESTORE}`, script],
    env: { ...launch.env, [VARIABLE]: JSON.stringify(args) },
  };
}
