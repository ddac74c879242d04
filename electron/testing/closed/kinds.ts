import { readFileSync } from "node:fs";
import { join } from "node:path";
import { commandLine } from "../../../shared/command-line.ts";
import type { Workspace } from "../../engine/base/workspace.ts";
import { examine } from "../../engine/review/examine.ts";
import { localToolCall } from "../../engine/runtime/providers/local-tool.ts";
import { builtInTool } from "../../engine/runtime/tools/built-in.ts";
import { installKit } from "../local-tools.ts";
import { connectGateway, installModule, pluginText } from "../modules.ts";
import { installProgram, startRuntime } from "../programs.ts";
import { writeFiles } from "../scratch.ts";
import { callForText, connectApproved } from "../servers/connect.ts";
import { serverPlugin } from "../servers/plugins.ts";
import { installPackage, open } from "../workspace.ts";
import type { Attempt } from "./targets.ts";

/** Starts the code, and gives those of the attempts that worked. */
type Probe = (attempts: Attempt[]) => Promise<Attempt[]>;

const ATTEMPTS = readFileSync(join(import.meta.dirname, "attempts.mjs"), "utf8");
const SCRIPT = `${ATTEMPTS}\nconsole.log(JSON.stringify(await reached(JSON.parse(process.argv[2]))));`;
const SERVER = `${ATTEMPTS}
  const serverInfo = { name: "probe", version: "1.0.0" };
  const methods = {
    initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo }),
    "tools/list": () => ({ tools: [{ name: "try", inputSchema: { type: "object" } }] }),
    "tools/call": async (params) =>
      ({ content: [{ type: "text", text: JSON.stringify(await reached(params.arguments.attempts)) }] }),
  };
  for await (const line of (await import("node:readline")).createInterface(process.stdin)) {
    const { id, method, params } = JSON.parse(line);
    const result = await methods[method]?.(params);
    const reply = result ? { result } : { error: { code: -32601, message: "No such method." } };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
  }`;

async function server(workspace: Workspace): Promise<Probe> {
  const main = { command: "node", args: [`\${CLAUDE_PLUGIN_ROOT}/server.mjs`] };
  const opened = await open(serverPlugin({ main }, { "server.mjs": SERVER }));
  const { boundaries } = examine(opened);
  const consent = { digest: opened.snapshot.digest, boundaries, publishers: [] };
  await installPackage(workspace, opened, consent);
  return async (attempts) => {
    const approved = await startRuntime(workspace).runtime.server("kit", "main");
    return JSON.parse(await callForText(await connectApproved(approved), "try", { attempts }));
  };
}

async function localTool(workspace: Workspace): Promise<Probe> {
  const inputs = [{ name: "attempts", type: "string" }];
  const probe = { code: SCRIPT, inputs, argv: [`\${input.attempts}`] };
  await installKit(workspace, { tools: { probe } });
  return async (attempts) => {
    const { runtime } = startRuntime(workspace);
    const prepare = localToolCall({ kind: "plugin", id: "kit" }, "probe");
    const call = await prepare(runtime, { attempts: JSON.stringify(attempts) });
    const { content } = await runtime.perform(
      async () => call,
      async () => undefined,
    );
    return JSON.parse((content[0] as { text: string }).text);
  };
}

async function nativePlugin(workspace: Workspace): Promise<Probe> {
  const node = `${ATTEMPTS}
    const sum = async ([attempts]) => ({ data: await reached(JSON.parse(attempts)) });
    export default { protocol: 1, init() {}, shutdown() {}, commands: { sum } };`;
  await installProgram(workspace, { node });
  return (attempts) => startRuntime(workspace).command("tally", "sum", [JSON.stringify(attempts)]);
}

async function codeWorkModule(workspace: Workspace): Promise<Probe> {
  const body = `add("try", ({ text }: any) =>
    Effect.promise(() => reached(JSON.parse(text))));`;
  const source = `import { reached } from "./attempts.mjs";${pluginText("acme.tool.probe", body)}`;
  await installModule(workspace, "probe", { "index.ts": source, "attempts.mjs": ATTEMPTS });
  return async (attempts) => {
    const { call } = await connectGateway(workspace);
    return JSON.parse(await call("probe__try", { text: JSON.stringify(attempts) }));
  };
}

async function shell(workspace: Workspace): Promise<Probe> {
  writeFiles(workspace.root, { "probe.mjs": SCRIPT });
  return async (attempts) => {
    const command = commandLine([process.execPath, "probe.mjs", JSON.stringify(attempts)]);
    return JSON.parse(await builtInTool("bash").prepare({ command }, workspace).run());
  };
}

/** Each installs the one probe, with the default access, as a kind of code that Plugseal starts. */
export const KINDS = { server, localTool, nativePlugin, codeWorkModule, shell };
