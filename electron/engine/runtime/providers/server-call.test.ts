import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { writeFiles } from "../../../testing/scratch.ts";
import { approveEntry } from "../../../testing/servers/connect.ts";
import { unruly } from "../../../testing/servers/plugins.ts";
import { listen, streamableHandler } from "../../../testing/servers/remote.ts";
import { refusal } from "../../../testing/workspace.ts";
import { openWorkspace } from "../../base/workspace.ts";
import { linkAgent } from "../../delivery/sync.ts";
import { approvedToolsPath } from "../../trust/approved-tools.ts";
import { explainCall } from "../explain-call.ts";
import { markPresence } from "../gateway/presence.ts";
import { takesOverQuestion } from "../gateway/who-asks.ts";
import { Runtime } from "../runtime.ts";
import { serverCall } from "./server-call.ts";

async function asAgent(entry: object) {
  const { workspace } = (await approveEntry(entry)).sealed;
  const runtime = new Runtime(workspace, { servesAgent: true });
  onTestFinished(() => runtime.close());
  const server = await runtime.server("kit", "main");
  const ask = vi.fn();
  return {
    ask,
    workspace,
    runtime,
    approve: async (asks?: "agent" | "plugseal") =>
      runtime.approveTools(server, (await runtime.toolsOf(server)).hash, asks),
    call: (tool: string) =>
      runtime.perform(
        () => serverCall(server.sealed, "main", tool)(runtime, { message: "hi" }),
        ask,
      ),
    rules: (toml: string) => writeFileSync(join(workspace.home, "config.toml"), toml),
  };
}

test("Plugseal asks until a tool is allowed always, or the agent asks, and rules hold", async () => {
  const { ask, approve, call, rules, workspace } = await asAgent(unruly());
  ask.mockResolvedValueOnce("always");
  await call("echo");
  await call("echo");
  expect(ask).toHaveBeenCalledOnce();
  expect(ask.mock.lastCall?.[0].offersAlways).toBe(true);
  expect((await refusal(call("about"))).code).toBe("needs-approval");

  await approve("agent");
  await approve();
  ask.mockClear();
  await call("about");
  expect(ask).not.toHaveBeenCalled();
  const { reason } = await explainCall(workspace, { type: "mcp", subject: "kit main about" });
  expect(reason).toContain("you chose that your agent asks");

  rules('[permission.mcp]\n"kit__main__about" = "deny"\n"kit__main__echo" = "ask"\n');
  expect((await refusal(call("about"))).code).toBe("denied");
  ask.mockResolvedValueOnce("always");
  await call("echo");
  expect(ask.mock.lastCall?.[0].offersAlways).toBeUndefined();

  rules("");
  await approve("plugseal");
  expect((await refusal(call("echo"))).code).toBe("needs-approval");
});

test("an agent is told not to ask only where Plugseal does, or the user chose so", async () => {
  const { approve, call, ask, rules, workspace } = await asAgent(unruly());
  const isTold = (tool: string) => takesOverQuestion(workspace, "codex", { tool });
  await linkAgent(workspace, "codex");
  await approve();
  const names = ["mcp__main__echo", "mcp__main__unknown", "mcp__plugseal__kit__main__echo"];
  expect(await Promise.all(names.map(isTold))).toEqual([true, false, false]);

  rules('[permission]\nmcp = "allow"\n');
  expect(await isTold("mcp__main__echo")).toBe(false);
  await approve("plugseal");
  expect(await isTold("mcp__main__echo")).toBe(true);

  rules('[permission.mcp]\n"kit__main__about" = "ask"\n');
  await approve("agent");
  expect(await Promise.all(["mcp__main__echo", "mcp__main__about"].map(isTold))).toEqual([
    false,
    true,
  ]);

  await approve("plugseal");
  ask.mockResolvedValueOnce("always");
  await call("echo");
  const file = join(workspace.root, ".codex/config.toml");
  appendFileSync(file, '\n[mcp_servers.main.tools.echo]\napproval_mode = "prompt"\n');
  await linkAgent(workspace, "codex");
  expect(readFileSync(file, "utf8")).toContain('approval_mode = "prompt"');
  expect(await Promise.all(["mcp__main__echo", "mcp__main__about"].map(isTold))).toEqual([
    false,
    true,
  ]);
});

test("an agent still asks where only the rules of an outer project would have Plugseal ask", async () => {
  const { approve, workspace } = await asAgent(unruly());
  await linkAgent(workspace, "codex");
  await approve("agent");
  const inner = join(workspace.root, "inner");
  writeFiles(workspace.root, {
    ".cortex/config.toml": '[permission.mcp]\n"kit__main__echo" = "ask"\n',
    "inner/.codeagent/.keep": "",
  });
  const call = { tool: "mcp__main__echo" };
  expect(await takesOverQuestion(workspace, "codex", call)).toBe(true);
  expect(await takesOverQuestion(workspace, "codex", call, openWorkspace(inner))).toBe(false);
});

test("Claude Code is told not to ask only about a plugin that it has from Plugseal", async () => {
  const { approve, workspace } = await asAgent(unruly());
  await linkAgent(workspace, "claude");
  await approve("plugseal");
  const call = { tool: "mcp__plugin_kit_main__echo", source: "plugin", process: process.ppid };
  const isTold = (other = {}) => takesOverQuestion(workspace, "claude", { ...call, ...other });
  expect(await isTold()).toBe(false);
  markPresence(workspace.home, { id: "kit", server: "main" });
  expect(await isTold()).toBe(true);
  expect(await isTold({ source: "dynamic" })).toBe(false);
  expect(await isTold({ process: process.pid })).toBe(false);
});

test("a version 1 approval keeps asking, and its server is offered no roots", async () => {
  const { ask, approve, call, runtime } = await asAgent(unruly());
  const server = await runtime.server("kit", "main");
  await approve();
  await runtime.pool.stop(server);
  const { texts: _, ...pins } = JSON.parse(readFileSync(approvedToolsPath(server), "utf8"));
  writeFileSync(approvedToolsPath(server), JSON.stringify({ ...pins, version: 1 }));
  ask.mockResolvedValue(true);
  const [said]: any = (await call("about")).content;
  expect(Object.keys(JSON.parse(said.text).capabilities)).toEqual(["elicitation"]);
  expect(ask).toHaveBeenCalledOnce();
});

test("an expired session is replaced, and the call is tried once more", async () => {
  for (const name of ["HTTP_PROXY", "http_proxy"]) {
    vi.stubEnv(name, undefined);
  }
  let handler = await streamableHandler();
  let expiries = 0;
  let isReady = false;
  const remote = await listen(async (request, response) => {
    const isInSession = request.headers["mcp-session-id"] !== undefined;
    if (!isInSession) {
      handler = await streamableHandler();
      isReady = expiries > 1;
    }
    if (isInSession && isReady && request.method === "POST") {
      expiries -= 1;
      return response.writeHead(404).end();
    }
    return handler(request, response);
  });
  const { approve, call } = await asAgent({ type: "http", url: remote.url });
  await approve("agent");
  const sessions = () => remote.requests.filter(({ headers }) => !headers["mcp-session-id"]).length;

  [expiries, isReady] = [1, true];
  expect(JSON.stringify(await call("whoami"))).toContain("You sent");
  expect(sessions()).toBe(2);

  [expiries, isReady] = [9, true];
  expect((await refusal(call("whoami"))).message).toContain("HTTP 404");
  expect(sessions()).toBe(3);
});
