import { Client } from "@modelcontextprotocol/client";
import { InMemoryTransport } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { enableExtensions } from "../engine/api/decisions/enable.ts";
import type { Workspace } from "../engine/base/workspace.ts";
import { Gateway } from "../engine/runtime/gateway/gateway.ts";
import { listExtensions } from "../engine/trust/list.ts";
import { type Files, packageFolder, writeFiles } from "./scratch.ts";
import { installPackage, open } from "./workspace.ts";

/** TypeScript for a plugin whose setup is the body of a generator. `add` registers a text tool. */
export function pluginText(id: string, body: string, fields = "") {
  return `
import { Plugin, Section, Tool, ToolProgress } from "@codeworksh/plugin";
import { SandboxIO } from "@codeworksh/plugin/sandbox";
import { Effect, Schema } from "effect";

export default Plugin.define({
  id: "${id}",
  kind: "${id.split(".")[1]}",
  ${fields}
  setup: Effect.fn("setup")(function* (ctx: any, options: any) {
    const add = (name: string, handler: any, more = {}, hooks?: any) =>
      ctx.plugin.tools.add(Tool.register(Tool.make({
        name,
        description: "About " + name,
        parameters: Schema.Struct({ text: Schema.optional(Schema.String) }),
        success: Schema.Any,
        handler,
        ...more,
      })), hooks);
    ${body}
  }),
});
`;
}

/** Imports and enables a package whose module is index.ts, and by default trusts its code. */
export async function installModule(
  workspace: Workspace,
  name: string,
  source: string | Files,
  trustCode = true,
) {
  const files = typeof source === "string" ? { "index.ts": source } : source;
  const manifest = JSON.stringify({ name, keywords: ["codework-plugin"] });
  const opened = await open(packageFolder(name, { "package.json": manifest, ...files }));
  const consent = { digest: opened.snapshot.digest, boundaries: [], publishers: [], trustCode };
  return installPackage(workspace, opened, consent);
}

export function declare(folder: string, plugins: unknown[]) {
  writeFiles(folder, { ".codework/settings.jsonc": JSON.stringify({ plugins }) });
}

/** Writes `<name>.ts` for each source, declares them in that order, and approves them all. */
export async function declareModules(
  workspace: Workspace,
  sources: Record<string, string>,
  entries: unknown[] = [],
) {
  const files = Object.entries(sources).map(([name, text]) => [`${name}.ts`, text]);
  writeFiles(`${workspace.root}/.codework`, Object.fromEntries(files));
  declare(workspace.root, [...files.map(([file]) => `./${file}`), ...entries]);
  const rows = (await listExtensions(workspace)).filter(({ id }) => id in sources);
  const consent = { boundaries: [], publishers: [], trustCode: true };
  await enableExtensions(
    workspace,
    rows.map(({ id, digest }) => ({ name: id, digest: digest!, ...consent })),
  );
}

/** The official client, on a gateway in this process. `answer` is the user, who by default agrees. */
export async function connectGateway(workspace: Workspace, answer = (_question: string) => true) {
  const log: string[] = [];
  const gateway = new Gateway(workspace, {}, (line) => log.push(line));
  onTestFinished(() => gateway.close());
  const [near, far] = InMemoryTransport.createLinkedPair();
  await (await gateway.createServer()).connect(far);
  const capabilities = { elicitation: { form: {} } };
  const client = new Client({ name: "test", version: "1.0.0" }, { capabilities });
  client.setRequestHandler("elicitation/create", ({ params }) => ({
    action: "accept",
    content: { approve: answer(params.message) },
  }));
  await client.connect(near);

  /** Unlike a list, it waits for the modules however long they take to start. */
  async function prompt() {
    const { contents } = await client.readResource({ uri: "plugseal://prompt" });
    return (contents[0] as any).text as string;
  }

  async function tools() {
    await prompt().catch(() => undefined);
    return Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool]));
  }

  async function call(name: string, input = {}, options = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input }, options);
    return `${isError ? "error: " : ""}${content.map((part: any) => part.text).join("\n")}`;
  }

  return { gateway, client, log, prompt, tools, call };
}
