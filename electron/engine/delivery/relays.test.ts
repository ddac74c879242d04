import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { AGENT_IDS, type DeliveryPlan } from "../../../shared/delivery.ts";
import { hintText } from "../../../shared/hint.ts";
import { installApproved, serverPlugin, stubVaultKey } from "../../testing/credentials.ts";
import { contentsOf } from "../../testing/delivery.ts";
import { packageFolder, writeFiles } from "../../testing/scratch.ts";
import { install, installPackage, open, scratchWorkspace } from "../../testing/workspace.ts";
import { clearCredential, setCredential } from "../api/credentials.ts";
import { disableExtensions } from "../api/disable.ts";
import { personalWorkspace, type Workspace } from "../base/workspace.ts";
import { examine } from "../review/examine.ts";
import { readDeliveries } from "../state/deliveries.ts";
import { Received } from "./received.ts";
import { linkAgent, syncDeliveries, unlinkAgent } from "./sync.ts";

/** By entry, the plugin that it relays. */
function relaysIn(servers: Record<string, { args?: string[] }>) {
  const relays = Object.entries(servers).filter(([name]) => name !== "plugseal");
  return Object.fromEntries(relays.map(([name, { args }]) => [name, args?.[1] ?? "the user's"]));
}

const textAt = ({ root }: Workspace, path: string) => readFileSync(join(root, path), "utf8");
const inCodex = (workspace: Workspace) =>
  relaysIn((parse(textAt(workspace, ".codex/config.toml")) as any).mcp_servers);
const inClaude = (workspace: Workspace) =>
  relaysIn(JSON.parse(textAt(workspace, ".mcp.json")).mcpServers);
const lacks = ({ omissions }: DeliveryPlan) =>
  omissions.map(({ extension, part, reason }) => `${extension} ${part}: ${hintText(reason)}`);

/** Byte for byte what every version has made of an adopted server. */
async function installAdopted(workspace: Workspace, name: string) {
  const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
  const folder = packageFolder(name, {
    ".claude-plugin/plugin.json": json({ name, description: `The MCP server ${name}.` }),
    ".mcp.json": json({ mcpServers: { [name]: { type: "stdio", command: "db", args: [] } } }),
  });
  const opened = { ...(await open(folder)), origin: undefined };
  const { boundaries } = examine(opened);
  await installPackage(workspace, opened, {
    digest: opened.snapshot.digest,
    boundaries,
    publishers: [],
  });
}

test("a server has its author's name unless that is taken, and is then in the gateway", async () => {
  const project = scratchWorkspace();
  writeFiles(project.root, { ".codex/config.toml": '[mcp_servers.mine]\ncommand = "x"\n' });
  writeFiles(personalWorkspace().root, {
    ".codex/config.toml": '[mcp_servers.my_own]\nurl = "x"\n',
  });
  await installApproved(
    project,
    serverPlugin("second", ["db", "mine", "my-own", "a b", "plugseal"]),
  );
  await linkAgent(project, "codex");
  await installApproved(project, serverPlugin("first", ["db", "wiki"]));

  expect(inCodex(project)).toEqual({ mine: "the user's", db: "second", wiki: "first" });
  expect(lacks(await syncDeliveries(project))).toEqual([
    expect.stringMatching(/^plugin:first .* db: A server of second has that name\. .*gateway/),
    expect.stringMatching(/^plugin:second .* mine: .*config\.toml has another server/),
    expect.stringMatching(/^plugin:second .* my-own: .*config\.toml has another server/),
    expect.stringMatching(/^plugin:second .* a b: That name cannot be used/),
    expect.stringMatching(/^plugin:second .* plugseal: That name cannot be used/),
  ]);
  const received = new Received(project, "codex");
  expect(["first", "second"].map((id) => received.hasServer(id, "db"))).toEqual([false, true]);
  expect(new Received(project, "gemini").hasServer("second", "db")).toBe(false);

  await disableExtensions(project, ["second"]);
  expect(inCodex(project)).toEqual({ mine: "the user's", db: "first", wiki: "first" });
});

test("a project's own server hides Personal's relay, which the gateway then serves", async () => {
  const [project, personal] = [scratchWorkspace(), personalWorkspace()];
  await installApproved(personal, serverPlugin("kit", ["db"]));
  await linkAgent(personal, "codex");
  expect(new Received(project, "codex").hasServer("kit", "db")).toBe(true);
  writeFiles(project.root, { ".codex/config.toml": '[mcp_servers.db]\ncommand = "x"\n' });
  expect(new Received(project, "codex").hasServer("kit", "db")).toBe(false);
});

test("Copilot keeps to the gateway while Claude Code reads the same file", async () => {
  const project = scratchWorkspace();
  await installApproved(project, serverPlugin("kit", ["db"]));
  await linkAgent(project, "copilot");
  expect(inClaude(project)).toEqual({ db: "kit" });
  expect(lacks(await linkAgent(project, "claude"))).toEqual([expect.stringContaining("twice")]);
  expect(inClaude(project)).toEqual({});
  expect(new Received(project, "claude").hasServer("kit", "db")).toBe(true);
  expect(new Received(project, "copilot").hasServer("kit", "db")).toBe(false);
});

test("an adopted server keeps its name, and never gets a second one", async () => {
  const project = scratchWorkspace();
  await installApproved(project, serverPlugin("a-kit", ["db"]));
  await linkAgent(project, "codex");
  await linkAgent(project, "claude");
  await installAdopted(project, "db");
  expect([inClaude(project), inCodex(project)]).toEqual([{ db: "db" }, { db: "db" }]);
  expect(
    readDeliveries(project).copies.filter(({ extension }) => extension === "plugin:db"),
  ).toEqual([]);

  rmSync(join(project.root, ".mcp.json"));
  expect(new Received(project, "claude").hasServer("db", "db")).toBe(true);
  expect(new Received(project, undefined).hasServer("db", "db")).toBe(false);
});

test("unlinking takes every relay away, byte for byte", async () => {
  const project = scratchWorkspace();
  await installApproved(project, serverPlugin("kit", ["wiki"]));
  await installAdopted(project, "db");
  const before = contentsOf(project.root);
  for (const agent of AGENT_IDS) {
    await linkAgent(project, agent);
  }
  expect((await syncDeliveries(project)).steps).toEqual([]);
  for (const agent of AGENT_IDS) {
    await unlinkAgent(project, agent);
  }
  expect(contentsOf(project.root)).toEqual(before);
});

test("what keeps a server from working is an omission with its next step", async () => {
  stubVaultKey();
  const project = scratchWorkspace();
  await install(project, serverPlugin("idle", ["db"]));
  await installApproved(project, serverPlugin("keyed", ["db"], { env: { TOKEN: `\${TOKEN}` } }));
  const unsealed = { command: "npx", args: ["--ignore-scripts=false", "db"] };
  await installApproved(project, serverPlugin("loose", ["db"], unsealed));
  await installApproved(
    project,
    serverPlugin("opts", [], {}, { userConfig: { team: { required: true } } }),
  );
  const all = [
    expect.stringMatching(/^plugin:idle The server db: .*plugseal approve \S*idle mcp:db/),
    expect.stringMatching(/^plugin:keyed The server db: .*credentials set plugin:keyed db TOKEN/),
    expect.stringMatching(/^plugin:loose The server db: .*plugseal tools \S*loose db/),
    expect.stringMatching(/^plugin:opts The option team: .*config set \S*opts team <value>/),
  ];
  expect(lacks(await linkAgent(project, "claude"))).toEqual(all);
  expect(new Received(project, "claude").hasServer("idle", "db")).toBe(false);

  await setCredential(project, "keyed", "db", "TOKEN", "a-token");
  expect(lacks(await syncDeliveries(project))).toHaveLength(3);
  await clearCredential(project, "keyed", "db", "TOKEN");
  expect(lacks(await syncDeliveries(project))).toEqual(all);
});
