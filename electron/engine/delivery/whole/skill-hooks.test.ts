import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packageFolder } from "../../../testing/scratch.ts";
import { installPackage, open, scratchWorkspace } from "../../../testing/workspace.ts";
import { revokeBoundary } from "../../api/disable.ts";
import { examine } from "../../review/examine.ts";
import { planDelivery } from "../plan.ts";
import { linkAgent } from "../sync.ts";
import { marketplaceFolder } from "./names.ts";

const before = (...hooks) => JSON.stringify({ PreToolUse: [{ hooks }] });
const RAN = before({ type: "command", command: "echo {}", once: true });
const handlersIn = (text) =>
  parse(text.split("---")[1]).hooks.PreToolUse.flatMap(({ hooks }) => hooks);

async function delivered(files) {
  const workspace = scratchWorkspace();
  const manifest = { ".claude-plugin/plugin.json": '{"name":"kit"}' };
  const opened = await open(packageFolder("kit", { ...manifest, ...files }));
  const { boundaries } = examine(opened);
  const consent = { digest: opened.snapshot.digest, boundaries, publishers: [] };
  await installPackage(workspace, opened, consent);
  await linkAgent(workspace, "claude");
  const folder = marketplaceFolder(workspace);
  const listing = readFileSync(join(folder, ".claude-plugin/marketplace.json"), "utf8");
  const root = join(folder, JSON.parse(listing).plugins[0].source);
  return { workspace, root, read: (path) => readFileSync(join(root, path), "utf8") };
}

test("only the hooks change, and one that could grant unseen is listed", async () => {
  const head = "\uFEFF---\r\ndescription:  Use when: asked\r\n";
  const tail = "\r\n# Kept.\r\nmodel: 'opus'\r\n---\r\nhooks: in the body\n";
  const hooks = `hooks:
  PreToolUse:
    - hooks:
        - type: command
          command: echo ran
          once: true
        - { type: mcp_tool, server: db, tool: check }
`.replaceAll("\n", "\r\n");
  const plain = "---\ndescription: Plain.\n---\n!`date`";
  const { workspace, read } = await delivered({
    "skills/a/SKILL.md": head + hooks + tail,
    "skills/b/SKILL.md": plain,
  });
  const text = read("skills/a/SKILL.md");
  const [line] = text.match(/hooks: \{.*\r\n/);
  expect(text).toBe(head + line + tail);
  expect(handlersIn(`---\n${line}`)).toEqual([
    { type: "command", command: expect.stringContaining("plugseal"), once: true },
  ]);
  expect(read("skills/b/SKILL.md")).toBe(plain);
  expect((await planDelivery(workspace)).omissions).toMatchObject([
    { part: "PreToolUse hook in skills/a/SKILL.md" },
  ]);
});

test("no other spelling in YAML gets a hook past the wrapper", async () => {
  const spellings = [
    `{ description: A., hooks: ${RAN} }`,
    `description: A.\n<<: { hooks: ${RAN} }`,
    `description: A.\nmetadata: &mine ${RAN}\nhooks: *mine`,
    `description: A.\nhooks: &mine ${RAN}\nmetadata: *mine`,
    `hooks: ${RAN}\ndescription: A.\n"hook\\x73": ${RAN}`,
  ];
  const files = spellings.map((yaml, index) => [`commands/c${index}.md`, `---\n${yaml}\n---\nGo.`]);
  const { read } = await delivered(Object.fromEntries(files));
  for (const [path] of files) {
    const wrapped = { command: expect.stringContaining("plugseal"), once: true };
    expect(handlersIn(read(path)), path).toMatchObject([wrapped]);
    expect(read(path), path).toMatch(/A\..*\n---\nGo\.$/s);
  }
});

test.skipIf(process.platform === "win32")("it ends when active content is revoked", async () => {
  const skill = `---\ndescription: A.\nhooks: ${RAN}\n---\nGo.`;
  const { workspace, root, read } = await delivered({ "skills/a/SKILL.md": skill });
  const [{ command }] = handlersIn(read("skills/a/SKILL.md"));
  const env = { CLAUDE_PROJECT_DIR: workspace.root, CLAUDE_PLUGIN_ROOT: root, HOME: homedir() };
  const options = { env, cwd: workspace.root, encoding: "utf8" } as const;
  expect(spawnSync("/bin/sh", ["-c", command], options).stdout).toBe("{}");
  await revokeBoundary(workspace, "kit", "active-content");
  expect(spawnSync("/bin/sh", ["-c", command], options)).toMatchObject({ status: 0, stdout: "" });
});
