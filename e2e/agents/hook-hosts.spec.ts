import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bash, expect, test } from "./rig.ts";

const SERVE = `for (const port of [7001, 7002])
  http.createServer((_, answer) => answer.end(port + " ")).listen(port, "127.0.0.1")`;
const FETCH = "curl -sSf localhost:7001 >> log; curl -sSf https://localhost:7002 >> log";

test("a hook reaches its named host, and is told of another", async ({ rig }) => {
  const machine = await rig.machine();
  void machine.run(["node", "-e", SERVE]).catch(() => {});
  const hooks = { PostToolUse: [{ hooks: [{ type: "command", command: FETCH }] }] };
  const kit = rig.plugin("kit", { "hooks/hooks.json": { hooks } });
  await machine.install(kit, { approve: () => ["--allow-host", "localhost:7001"] });
  await machine.plugseal("link", "claude");
  const { project, results } = await machine.claude({
    script: [bash("curl -s localhost:7002")],
  });
  expect([results[0].text, readFileSync(join(project, "log"), "utf8")]).toEqual(["7002", "7001 "]);
  const projects = join(machine.home, ".claude/projects");
  const names = readdirSync(projects, { recursive: true, encoding: "utf8" });
  const transcript = join(projects, names.find((name) => name.endsWith(".jsonl")) ?? "");
  expect(readFileSync(transcript, "utf8").match(/"stderr":"F.*/)?.[0]).toMatch(
    /may not reach localhost.*--allow-host/,
  );
});
