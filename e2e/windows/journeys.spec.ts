import { cpSync, existsSync } from "node:fs";
import { cliJson, skillText } from "../support/packages.ts";
import { EXAMPLE } from "../support/sandbox.ts";
import { writeGuard, writeSkill } from "./packages.ts";
import { expect, inside, test, type Windows } from "./windows.ts";

const AGENTS = ["claude", "codex", "copilot", "cursor", "gemini", "opencode"];
const DELIVERED = ".claude/skills/tidy/笔记/a b.md";

async function update(windows: Windows, body: string): Promise<string[]> {
  const source = writeSkill(windows, body);
  const { digest } = await windows.plugseal("review", source);
  return ["update", "tidy", "--source", source, "--accept", digest];
}

test("install, link, drift, update, remove and recover", async ({ windows }) => {
  const { plugseal, cli, project } = windows;
  expect((await windows.run(["node", "-p", "process.platform"])).stdout).toBe("win32\n");
  await windows.install(writeSkill(windows, "one"));
  await windows.install(writeGuard(windows));
  for (const agent of AGENTS) {
    await plugseal("link", agent);
  }
  expect(windows.read(project, DELIVERED)).toBe("one");
  await plugseal("verify");
  await plugseal("doctor");

  windows.write(project, { [DELIVERED]: "edited" });
  expect((await cli(["verify"])).code).toBe(1);
  await plugseal("sync");
  expect(windows.read(project, DELIVERED)).toBe("one");

  await plugseal(...(await update(windows, "two")));
  expect(windows.read(project, DELIVERED)).toBe("two");
  await plugseal("remove", "tidy", "-y");
  expect(existsSync(windows.outside(project, DELIVERED))).toBe(false);
  await plugseal("trash", "recover", "tidy");
  expect(windows.read(project, DELIVERED)).toBe("two");
  for (const agent of AGENTS) {
    await plugseal("unlink", agent);
  }
  expect(existsSync(windows.outside(project, ".mcp.json"))).toBe(false);
});

test("a project is the same however its path is spelled", async ({ windows }) => {
  await windows.install(writeSkill(windows, "one"));
  for (const path of [windows.project.toUpperCase(), windows.project.toLowerCase()]) {
    const { extensions } = await windows.plugseal("list", "-C", path.replaceAll("\\", "/"));
    expect(extensions, path).toMatchObject([{ id: "tidy", status: "enabled" }]);
  }
});

test("a package has the digest that it has on Linux, and can be signed", async ({
  windows,
  sandbox,
}) => {
  const { plugseal } = windows;
  const source = windows.outside("release-review");
  cpSync(EXAMPLE, source, { recursive: true });
  const { digest } = await cliJson(sandbox, "review", source);
  expect((await plugseal("review", "..\\release-review")).digest).toBe(digest);
  const { fingerprint } = await plugseal("keygen");
  await plugseal("sign", "..\\release-review", "--publisher", "Example");
  const { signature } = await cliJson(sandbox, "review", source);
  expect(signature).toMatchObject({ status: "valid", fingerprint });
});

test("a skill from npm reaches Personal", async ({ windows }) => {
  windows.registry.publish({ name: "kit", version: "1.0.0" }, { "SKILL.md": skillText("kit") });
  const { digest } = await windows.plugseal("review", "npm:kit");
  await windows.plugseal("install", "npm:kit", "--accept", digest, "--global");
  await windows.plugseal("link", "claude", "--global");
  expect(windows.read(".claude/skills/kit/SKILL.md")).toBe(skillText("kit"));
});

test("every file may be held for a moment", async ({ windows }) => {
  const { plugseal, project } = windows;
  windows.env.NODE_OPTIONS = `--require=${JSON.stringify(inside("held.cjs"))}`;
  await windows.install(writeSkill(windows, "one"));
  await windows.install(writeGuard(windows));
  await plugseal("link", "claude");
  await plugseal("link", "codex");
  const updated = await windows.cli(await update(windows, "two"));
  expect(updated).toMatchObject({ code: 0, stderr: expect.stringContaining("Held: ledger.json") });
  expect(windows.read(project, DELIVERED)).toBe("two");
  windows.write(".", { [windows.launcher]: "rem An older launcher." });
  await plugseal("sync");
  await plugseal("verify");
  await plugseal("remove", "careful", "-y");
  await plugseal("unlink", "claude");
  await plugseal("unlink", "codex");
  expect(existsSync(windows.outside(project, DELIVERED))).toBe(false);
});

test("a file that stays held stops an update, and the old version stays", async ({ windows }) => {
  await windows.install(writeSkill(windows, "one"));
  await windows.plugseal("link", "claude");
  const env = {
    NODE_OPTIONS: `--require=${JSON.stringify(inside("held.cjs"))}`,
    HELD_FOR_GOOD: "ledger.json",
  };
  const { code, stderr } = await windows.cli(await update(windows, "two"), { env });
  expect(code).toBe(1);
  expect(stderr).toContain("ledger.json. (file-system)");
  expect(stderr).toContain("close any program that holds it");
  await windows.plugseal("verify");
  expect(windows.read(windows.project, DELIVERED)).toBe("one");
});
