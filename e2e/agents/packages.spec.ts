import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  approveServer,
  mirrorServer,
  relayCommand,
  talkTo,
} from "../../scripts/agents/packages.ts";
import { expect, type Machine, test, writeFile } from "./rig.ts";

async function call(machine: Machine, id, name: string, input: Record<string, unknown>) {
  const { value, ended } = await talkTo(machine, relayCommand(id), (client) =>
    client.callTool({ name, arguments: input }),
  );
  await ended;
  expect(value.isError, JSON.stringify(value)).toBeFalsy();
  return JSON.stringify(value.content);
}

test("server-filesystem runs sealed, with no registry, and Claude Code calls it", async ({
  rig,
}) => {
  test.slow();
  const machine = await rig.machine();
  const registry = await mirrorServer(machine, "filesystem");
  const { boundaries } = await approveServer(machine, "filesystem", [machine.project]);
  expect(boundaries[0]?.sealing?.state).toBe("sealed");
  registry.requests.length = 0;

  const path = writeFile(join(machine.project, "note.txt"), "Sealed and read.");
  expect(await call(machine, "filesystem", "read_text_file", { path })).toContain(
    "Sealed and read.",
  );

  await machine.plugseal("link", "claude");
  machine.env.CLAUDE_CODE_MCP_STARTUP_WAIT_MS = "30000";
  const tool = "mcp__plugin_filesystem_main__read_text_file";
  const session = await machine.claude({ allow: [tool], script: [{ tool, input: { path } }] });
  expect(JSON.stringify(session.results)).toContain("Sealed and read.");
  expect(registry.requests).toEqual([]);
});

test("server-filesystem adds ordinary files, and configuration only once that is opened", async ({
  rig,
}) => {
  test.slow();
  const machine = await rig.machine();
  await mirrorServer(machine, "filesystem");
  const { boundaries } = await approveServer(machine, "filesystem", [machine.project]);
  const [note, path] = ["note.txt", ".envrc"].map((name) => join(machine.project, name));
  await call(machine, "filesystem", "write_file", { path: note, content: "First." });
  await call(machine, "filesystem", "write_file", { path: note, content: "Second." });
  expect(readFileSync(note, "utf8")).toBe("Second.");

  const input = { path, content: "export A=1" };
  await expect(call(machine, "filesystem", "write_file", input)).rejects.toThrow(
    "--allow-write <path>",
  );
  expect(existsSync(path)).toBe(false);

  const [{ id, hash }] = boundaries;
  await machine.plugseal("approve", "filesystem", id, "--accept", hash, "--allow-write", path);
  await call(machine, "filesystem", "write_file", input);
  expect(readFileSync(path, "utf8")).toBe(input.content);
});

test("server-memory runs sealed, and remembers from one start to the next", async ({ rig }) => {
  test.slow();
  const machine = await rig.machine();
  await mirrorServer(machine, "memory");
  await approveServer(machine, "memory");
  const entities = [{ name: "release", entityType: "event", observations: ["On Friday."] }];
  await call(machine, "memory", "create_entities", { entities });
  expect(await call(machine, "memory", "read_graph", {})).toContain("On Friday.");
});

for (const [id, tool] of [
  ["playwright", "browser_navigate"],
  ["context7", "resolve-library-id"],
] as const) {
  test(`${id} lists its tools from sealed packages`, async ({ rig }) => {
    test.slow();
    const machine = await rig.machine();
    await mirrorServer(machine, id);
    expect((await approveServer(machine, id)).boundaries[0]?.sealing?.state).toBe("sealed");
    const { value } = await talkTo(machine, relayCommand(id), (client) => client.listTools());
    expect(value.tools.map(({ name }) => name)).toContain(tool);
  });
}
