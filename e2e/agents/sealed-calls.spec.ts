import { existsSync } from "node:fs";
import { createServer } from "node:http";
import {
  approveServer,
  mirrorServer,
  relayCommand,
  talkTo,
} from "../../scripts/agents/packages.ts";
import { expect, test } from "./rig.ts";

const CHROMIUM = "/usr/bin/chromium";

test("Playwright's server, sealed and confined, opens a page and clicks in it", async ({ rig }) => {
  test.skip(!existsSync(CHROMIUM), `It needs ${CHROMIUM}.`);
  test.slow();
  const machine = await rig.machine();
  const page = `<button onclick="this.textContent = 'Pressed ' + 6 * 7">Press</button>`;
  const url = await machine.listen(
    createServer((_, response) => response.setHeader("content-type", "text/html").end(page)),
  );
  await mirrorServer(machine, "playwright");
  // The namespace makes its user root, and Chromium's own sandbox refuses root.
  const args = ["--headless", "--no-sandbox", "--executable-path", CHROMIUM];
  await approveServer(machine, "playwright", args);

  const { value } = await talkTo(machine, relayCommand("playwright"), async (client) => {
    async function call(name: string, input = {}) {
      const result = await client.callTool({ name, arguments: input }, { timeout: 180_000 });
      expect(result.isError, JSON.stringify(result)).toBeFalsy();
      return JSON.stringify(result.content);
    }
    await call("browser_navigate", { url });
    const target = /button \\"Press\\" \[ref=(\w+)/.exec(await call("browser_snapshot"))?.[1];
    await call("browser_click", { element: "Press", target });
    return call("browser_snapshot");
  });
  expect(value).toContain("Pressed 42");
});

test("Codex calls server-memory, sealed and confined", async ({ rig }) => {
  test.slow();
  const machine = await rig.machine();
  const registry = await mirrorServer(machine, "memory");
  await approveServer(machine, "memory");
  await machine.plugseal("link", "codex");
  registry.requests.length = 0;

  const entities = [{ name: "release", entityType: "event", observations: ["On Friday."] }];
  const { results } = await machine.codex({
    // Codex begins without a server that is still starting, unless it is required.
    args: ["--dangerously-bypass-approvals-and-sandbox", "-c", "mcp_servers.main.required=true"],
    script: [
      { namespace: "mcp__main", tool: "create_entities", input: { entities } },
      { namespace: "mcp__main", tool: "read_graph", input: {} },
    ],
  });
  expect(results[1]?.text).toContain("On Friday.");
  expect(registry.requests).toEqual([]);
});
