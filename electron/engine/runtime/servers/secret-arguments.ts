import { Refusal } from "../../../../shared/failure.ts";
import { exposedSecret, secretArgument } from "../../formats/secret-arguments.ts";
import type { Server } from "../../trust/approved.ts";
import type { Launch } from "./launch.ts";
import { aboutServer, serverLabel } from "./supervisor.ts";

const NODE = /(?:^|[\\/])node(?:\.exe)?$/i;
const VARIABLE = "MCP_SERVER_ARGUMENTS";
/** A fork or a worker runs it too, and by then the variable is gone. */
const RESTORE = `process.argv.push(...JSON.parse(process.env.${VARIABLE}||'[]'));delete process.env.${VARIABLE}`;

/**
 * Every user of the computer can read an argument list. A Node.js script reads only
 * `process.argv`, so its arguments go through a variable, and are put back before it starts.
 * Any other program that takes a secret that way is not started.
 */
export function withSecretsOutOfSight(server: Server, launch: Launch): Launch {
  const secret = secretArgument(server.contribution);
  if (secret === undefined) {
    return launch;
  }
  const [script = "-", ...args] = launch.args;
  const isScript = NODE.test(launch.command) && !script.startsWith("-");
  if (!isScript || exposedSecret(server.contribution) !== undefined) {
    const message = `Plugseal will not start the ${serverLabel(server)}: the secret ${secret} is in its command line.`;
    const hint = "Ask the plugin's author to pass it in an environment variable.";
    throw aboutServer(server, new Refusal("denied", message, hint));
  }
  return {
    ...launch,
    args: ["--import", `data:text/javascript,${RESTORE}`, script],
    env: { ...launch.env, [VARIABLE]: JSON.stringify(args) },
  };
}
