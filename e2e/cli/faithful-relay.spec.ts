import { realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { installServers, officialServer, test } from "../support/gateway.ts";
import { cliJson } from "../support/packages.ts";
import { CLI, expect, type Sandbox } from "../support/sandbox.ts";

const EVERYTHING = officialServer("everything", "stdio");
const RELAY = [CLI, "serve", "demo", "all"];
const DOCUMENT = "demo://resource/static/document/features.md";
const COMPLETING = {
  ref: { type: "ref/prompt", name: "completable-prompt" },
  argument: { name: "department", value: "S" },
} as const;
const CALLS = {
  echo: { message: "hi" },
  "get-structured-content": { location: "Chicago" },
  "get-tiny-image": {},
  "get-annotated-message": { messageType: "error", includeImage: true },
  "get-resource-links": { count: 2 },
  "get-roots-list": {},
  "trigger-elicitation-request": {},
};

/** A client that has a project and a user, as an agent does. */
async function connect(sandbox: Sandbox, args: string[], mode: "legacy" | "auto", answer = {}) {
  const { project: cwd, env } = sandbox;
  const forms: any[] = [];
  const client = new Client(
    { name: "test", version: "1.0.0" },
    { capabilities: { roots: {}, elicitation: { form: {} } }, versionNegotiation: { mode } },
  );
  const root = { uri: pathToFileURL(realpathSync(cwd)).href, name: "project" };
  client.setRequestHandler("roots/list", () => ({ roots: [root] }));
  client.setRequestHandler(
    "elicitation/create",
    ({ params: { message, requestedSchema } }: any) => {
      forms.push({ message, requestedSchema });
      return { action: "accept", content: message.startsWith("Allow") ? answer : { name: "Ada" } };
    },
  );
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd, env, stderr: "ignore" }),
  );
  return { client, forms };
}

async function allOf({ client, forms }: Awaited<ReturnType<typeof connect>>) {
  // The new generation has no tasks.
  const tools = (await client.listTools()).tools.map(({ execution: _, ...tool }) => tool);
  const results: unknown[] = [];
  for (const [name, input] of Object.entries(CALLS)) {
    const { content, structuredContent, isError } = await client.callTool({
      name,
      arguments: input,
    });
    results.push({ content, structuredContent, isError });
  }
  const progress: unknown[] = [];
  await client.callTool(
    { name: "trigger-long-running-operation", arguments: { duration: 0.06, steps: 3 } },
    { onprogress: (step) => progress.push([step.progress, step.total]) },
  );
  const all = {
    instructions: client.getInstructions(),
    tools,
    results,
    progress,
    forms,
    prompts: (await client.listPrompts()).prompts,
    prompt: (await client.getPrompt({ name: "args-prompt", arguments: { city: "Oslo" } })).messages,
    completion: (await client.complete(COMPLETING)).completion,
    resources: (await client.listResources()).resources,
    templates: (await client.listResourceTemplates()).resourceTemplates,
    document: (await client.readResource({ uri: DOCUMENT })).contents,
    templated: (await client.readResource({ uri: "demo://resource/dynamic/text/7" })).contents[0]
      ?.uri,
  };
  await client.close();
  return all;
}

test("server-everything is the same directly and through the relay", async ({ sandbox }) => {
  await installServers(sandbox, "demo", { all: EVERYTHING });
  const { hash } = await cliJson(sandbox, "tools", "demo", "all");
  await cliJson(sandbox, "tools", "demo", "all", "--accept", hash, "--asks", "agent");
  const [direct, ...relayed] = await Promise.all([
    connect(sandbox, EVERYTHING.args, "legacy").then(allOf),
    connect(sandbox, RELAY, "legacy").then(allOf),
    connect(sandbox, RELAY, "auto").then(allOf),
  ]);
  expect(direct.progress).toHaveLength(3);
  expect(direct.completion.values).toContain("Sales");
  expect(direct.forms).toHaveLength(1);
  expect(relayed).toEqual([direct, direct]);
});

test("the gateway has its texts too, and its question offers always", async ({ sandbox }) => {
  await installServers(sandbox, "demo", { all: EVERYTHING });
  const { hash } = await cliJson(sandbox, "tools", "demo", "all");
  expect((await sandbox.cli("tools", "demo", "all", "--asks", "agent")).code).toBe(2);
  await cliJson(sandbox, "tools", "demo", "all", "--accept", hash);
  const { client, forms } = await connect(sandbox, [CLI, "serve"], "auto", {
    approve: true,
    always: true,
  });
  expect(client.getInstructions()).toMatch(/<untrusted-plugin id="demo".*\n# Everything/);
  expect((await client.listTools()).tools.filter((tool) => tool.outputSchema)).toHaveLength(1);
  const prompt = await client.getPrompt({
    name: "demo__all__args-prompt",
    arguments: { city: "Oslo" },
  });
  expect(JSON.stringify(prompt)).toContain("Oslo");
  expect(forms).toEqual([]);

  for (let round = 0; round < 2; round++) {
    const result = await client.callTool({ name: "demo__all__trigger-elicitation-request" });
    expect(JSON.stringify(result)).toContain("Ada");
    expect((await client.readResource({ uri: DOCUMENT })).contents).toHaveLength(1);
  }
  expect(forms.map(({ message }) => message.split(/[,:]/)[0])).toEqual([
    "Allow one call of trigger-elicitation-request",
    "demo__all__trigger-elicitation-request asks",
    "Allow one call of resources/read",
    "demo__all__trigger-elicitation-request asks",
  ]);
  expect(forms[0].requestedSchema.properties.always.title).toBe("Always for this tool");
  await client.close();
});
