import { createHmac } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, it, onTestFinished } from "vitest";
import { snapshotOf } from "../../../testing/scratch.ts";
import { readCodeAgent } from "./read.ts";

const folder = join(import.meta.dirname, "../../../../examples/plugins/release-review");

function readExample() {
  const files = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]);
  return readCodeAgent(snapshotOf(Object.fromEntries(files)), {
    manifestPath: "plugin.json",
    folderName: "release-review",
    mode: "folder",
    strict: true,
    inPlace: true,
  });
}

async function connect(env = {}, options = {}) {
  const { command, args } = readExample().contributions.find((c) => c.kind === "mcp").transport;
  const client = new Client({ name: "test", version: "1.0.0" }, options);
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command, args, env, cwd: folder }));
  return client;
}

describe("the reference plugin", () => {
  it("uses all seven contributions and all five elements, with no warning", () => {
    const { contributions, warnings, signature, boundaries } = readExample();
    expect(new Set(contributions.map(({ kind }) => kind)).size).toBe(7);
    const { elements } = contributions.find(({ kind }) => kind === "view");
    expect(new Set(elements.map(({ type }) => type)).size).toBe(5);
    expect(warnings).toEqual([]);
    expect(signature).toEqual({ status: "unsigned" });
    expect(boundaries.map(({ id, caveat }) => [id, caveat])).toEqual([
      ["mcp:release-desk", undefined],
    ]);
  });

  it.each([{}, { versionNegotiation: { mode: "auto" } }])(
    "lists its tools to %j",
    async (options) => {
      const { tools } = await (await connect({}, options)).listTools();
      expect(tools.map(({ name }) => name)).toEqual(["next_version", "stamp_notes"]);
    },
  );

  it("works out the next version", async () => {
    const client = await connect();
    for (const [current, commits, next] of [
      ["1.4.2", "fix: a\ndocs: feat: b", "1.4.3"],
      ["v1.4.2", "fix: a\r\nfeat(cli): b", "1.5.0"],
      ["1.4.2", "refactor(api)!: a", "2.0.0"],
      ["1.4.2", "fix: a\n\nBREAKING CHANGE: b", "2.0.0"],
      ["0.4.2", "feat!: a", "0.5.0"],
    ]) {
      const result = await client.callTool({
        name: "next_version",
        arguments: { current, commits },
      });
      expect(result.content).toEqual([{ type: "text", text: next }]);
    }
  });

  it("stamps notes with its credential, and returns the stamp alone", async () => {
    const client = await connect({ RELEASE_STAMP_KEY: "test-key" });
    const text = createHmac("sha256", "test-key").update("Notes ✓").digest("hex");
    expect(await client.callTool({ name: "stamp_notes", arguments: { notes: "Notes ✓" } })).toEqual(
      {
        content: [{ type: "text", text }],
        isError: false,
      },
    );
  });

  it("says what is wrong with a call", async () => {
    const client = await connect();
    for (const [name, input, text] of [
      ["stamp_notes", { notes: "a" }, "RELEASE_STAMP_KEY is not set"],
      ["stamp_notes", {}, "Give notes"],
      ["next_version", { current: "one", commits: "" }, "major.minor.patch"],
    ]) {
      const result = await client.callTool({ name, arguments: input });
      expect(result).toMatchObject({
        isError: true,
        content: [{ text: expect.stringContaining(text) }],
      });
    }
    await expect(client.callTool({ name: "other", arguments: {} })).rejects.toThrow("Unknown tool");
  });
});
