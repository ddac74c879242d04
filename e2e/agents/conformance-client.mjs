// The client that the MCP conformance suite starts: the built CLI, used as a person would use it.
// Its one argument is the address of the server.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [url] = process.argv.slice(2);
const { CONFORMANCE_CLI: cli, TMPDIR, MCP_CONFORMANCE_SCENARIO: scenario } = process.env;
const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const folder = mkdtempSync(join(TMPDIR, "client-"));
const env = { ...process.env, HOME: folder, PLUGSEAL_HOME: join(folder, "plugseal") };
const SIGN_INS = 3;

function plugseal(args, input) {
  const { stdout } = spawnSync(process.execPath, [cli, ...args, "--global", "--json"], {
    env,
    input,
    encoding: "utf8",
    stdio: ["pipe", "pipe", "inherit"],
  });
  console.log(stdout);
  return JSON.parse(stdout);
}

// A client id that is a URL is a metadata document, and the suite expects this one.
const document = "https://conformance-test.local/client-metadata.json";
const clientId = scenario === "auth/basic-cimd" ? document : given.client_id;
const kit = join(folder, "kit");
const main = { type: "http", url, ...(clientId && { oauth: { clientId } }) };
mkdirSync(join(kit, ".claude-plugin"), { recursive: true });
writeFileSync(join(kit, ".claude-plugin/plugin.json"), JSON.stringify({ name: "kit" }));
writeFileSync(join(kit, ".mcp.json"), JSON.stringify({ mcpServers: { main } }));

const { digest, boundaries } = plugseal(["review", kit]);
plugseal(["install", kit, "--accept", digest]);
plugseal(["approve", "kit", "mcp:main", "--accept", boundaries[0].hash]);
plugseal(["permissions", "set", "mcp", "allow"]);
if (given.client_secret) {
  plugseal(["credentials", "set", "kit", "main", "OAUTH_CLIENT_SECRET"], given.client_secret);
}

/** Signs in when told to, and gives up as a person would. */
let signIns = 0;
function signingIn(args) {
  const result = plugseal(args);
  if (result.error?.code !== "sign-in-needed" || signIns++ === SIGN_INS) {
    return result;
  }
  const login = plugseal(["login", "kit"]);
  return login.error ? login : signingIn(args);
}

let last = signingIn(["tools", "kit", "main"]);
if (!last.error) {
  const { offered } = signingIn(["tools", "kit", "main", "--accept", last.hash]);
  last = signingIn(["run", "kit", "--tool", `main__${offered[0].name}`]);
}
process.exitCode = last.error ? 1 : 0;
