// biome-ignore-all lint/suspicious/noTemplateCurlyInString: references as configs write them
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { adoptAll, proposeAdopting, reviewAdoption } from "../../../testing/adoption.ts";
import { stubVaultKey } from "../../../testing/credentials.ts";
import { type Files, scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { callForText, connectApproved } from "../../../testing/servers/connect.ts";
import { refusal, scratchWorkspace, skillText, statuses } from "../../../testing/workspace.ts";
import { commit, propose } from "../../api/decide.ts";
import { recoverFromTrash } from "../../api/trash.ts";
import { personalWorkspace, type Workspace } from "../../base/workspace.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import { readLedger } from "../../state/ledger.ts";
import { readVault } from "../../state/vault/vault-file.ts";
import { approvedExtension, approvedServers, serversOf } from "../../trust/approved.ts";
import { credentialsFor } from "../../trust/credentials.ts";
import { SlotIndex } from "../../trust/find.ts";
import { launcherPath } from "../launcher.ts";
import { linkAgent, syncDeliveries, unlinkAgent } from "../sync.ts";
import { listAdopted, listUnmanaged } from "./list.ts";

const SECRET = "correct-horse-battery";
const DESK = { command: "desk", args: ["--stdio"], env: { DESK_TOKEN: SECRET, REGION: "eu" } };
const IN_PROJECT = { type: "stdio", command: "desk", args: [], cwd: "${CLAUDE_PROJECT_DIR}" };

beforeEach(() => {
  for (const name of "CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME GEMINI_CLI_HOME XDG_CONFIG_HOME".split(
    " ",
  )) {
    vi.stubEnv(name, undefined);
  }
  // No agent that is installed on this computer is found there.
  vi.stubEnv("PATH", "/usr/bin:/bin");
});

function project(files: Files = {}) {
  const workspace = scratchWorkspace();
  writeFiles(workspace.root, files);
  return workspace;
}

function servers(mcpServers: object) {
  return JSON.stringify({ mcpServers }, null, 2);
}

function link({ root }: Workspace, path: string, target: string) {
  fs.mkdirSync(dirname(join(root, path)), { recursive: true });
  fs.symlinkSync(target, join(root, path));
}

function filesUnder(folder: string) {
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((each) => each.isFile())
    .map((each) => join(each.parentPath, each.name));
  return Object.fromEntries(paths.map((path) => [path, fs.readFileSync(path, "utf8")]));
}

function read({ root }: Workspace, path: string) {
  return fs.readFileSync(join(root, path), "utf8");
}

async function adoptNamed(workspace: Workspace, name: string, as?: string) {
  return (await reviewAdoption(workspace, name, as)).adopt();
}

describe("listing", () => {
  test("links and identical copies are one item, and nothing is written", async () => {
    const workspace = project({
      ".agents/skills/notes/SKILL.md": skillText("notes", "Run !`date`"),
      ".gemini/skills/notes/SKILL.md": skillText("notes", "Run !`date`"),
      ".codex/skills/.system/own/SKILL.md": skillText("own"),
      ".codex/skills/group/deep/skill.md": skillText("deep"),
    });
    link(workspace, ".claude/skills/notes", "../../.agents/skills/notes");
    link(workspace, ".claude/skills/gone", "../../nowhere");
    const before = filesUnder(workspace.root);

    const [deep, gone, notes, ...others] = (await listUnmanaged(workspace)).items;
    expect(others).toEqual([]);
    expect(deep?.agents).toEqual(["codex", "cursor"]);
    expect(gone?.error?.message).toContain("does not exist");
    expect(notes?.agents).toHaveLength(6);
    expect(notes?.places.map(({ path, linkTo }) => [path, linkTo])).toEqual([
      [".claude/skills/notes", ".agents/skills/notes"],
      [".agents/skills/notes", undefined],
      [".gemini/skills/notes", undefined],
    ]);
    expect(notes?.findings).not.toEqual([]);
    expect(filesUnder(workspace.root)).toEqual(before);
    expect(fs.existsSync(workspace.home)).toBe(false);
  });

  test("Claude Code's servers belong to the project or to Personal", async () => {
    const workspace = project();
    const projects = {
      [workspace.root]: { mcpServers: { here: DESK } },
      "/elsewhere": { mcpServers: { there: DESK } },
    };
    writeFiles(homedir(), {
      ".claude.json": JSON.stringify({ mcpServers: { mine: DESK }, projects }),
    });
    const inProject = await listUnmanaged(workspace);
    expect(inProject.items).toMatchObject([
      { name: "here", secrets: [{ field: "env.DESK_TOKEN" }] },
    ]);
    expect(JSON.stringify(inProject)).not.toContain(SECRET);
    expect((await listUnmanaged(personalWorkspace())).items).toMatchObject([{ name: "mine" }]);
  });

  test("what cannot be read says why, quotes nothing, and hides nothing else", async () => {
    const workspace = project({
      ".mcp.json": servers({ desk: DESK, odd: 3, empty: {} }),
      ".cursor/mcp.json": `{\n"token": ${SECRET}}`,
      ".codex/config.toml": `token = ${SECRET}`,
    });
    const inventory = await listUnmanaged(workspace);
    expect(inventory.items.map(({ name, error }) => [name, error?.code])).toEqual([
      ["desk", undefined],
      ["empty", "invalid-package"],
      ["odd", "invalid-package"],
    ]);
    expect(inventory.unreadable.map(({ path }) => path)).toEqual([
      ".codex/config.toml",
      ".cursor/mcp.json",
    ]);
    expect(JSON.stringify(inventory)).not.toContain(SECRET);
  });

  test("outsized values are no crash", async () => {
    const workspace = project({
      ".codex/config.toml": '[mcp_servers.big]\ncommand = "big"\nlimit = 9223372036854775807',
      ".cursor/mcp.json": servers({ long: { command: "x".repeat(70_000) } }),
      ".mcp.json": `{"mcpServers": {"deep": ${"[".repeat(100_000)}${"]".repeat(100_000)}}}`,
    });
    const { items, unreadable } = await listUnmanaged(workspace);
    expect(items.map(({ error }) => error?.code)).toEqual([undefined, "limit-exceeded"]);
    expect(unreadable[0]?.error.message).toContain("nested more than 256 levels");
  });

  test("namesakes that differ have ids of their own, which outlast an edit", async () => {
    const other = servers({ desk: { command: "other" } });
    const workspace = project({ ".mcp.json": servers({ desk: DESK }), ".cursor/mcp.json": other });
    const ids = async () => (await listUnmanaged(workspace)).items.map(({ id }) => id);
    const before = await ids();
    expect((await refusal(reviewAdoption(workspace, "desk"))).code).toBe("ambiguous-id");
    writeFiles(workspace.root, { ".mcp.json": servers({ desk: { command: "edited" } }) });
    expect(await ids()).toEqual(before);
    expect((await reviewAdoption(workspace, before[1]!)).adoption.item.id).toBe(before[1]);
  });
});

describe("dialects", () => {
  const byVariable = { ...IN_PROJECT, env: { TOKEN: "${TOKEN}" } };
  const byHeader = { type: "http", url: "https://desk.example/", headers: { "X-Key": "${TOKEN}" } };
  test.each([
    [
      ".mcp.json",
      servers({ desk: { command: "desk", env: { TOKEN: "${TOKEN}", PATH: "${PATH}" } } }),
      byVariable,
    ],
    [
      ".codex/config.toml",
      '\ufeff[mcp_servers.desk]\r\ncommand = "desk"\r\nenv_vars = ["TOKEN"]\r\n',
      byVariable,
    ],
    [
      ".codex/config.toml",
      '[mcp_servers.desk]\nurl = "https://desk.example/"\nenv_http_headers = { X-Key = "TOKEN" }',
      byHeader,
    ],
    [
      ".gemini/settings.json",
      servers({ desk: { command: "desk", env: { TOKEN: "$TOKEN" } } }),
      byVariable,
    ],
    [
      ".gemini/settings.json",
      servers({ desk: { httpUrl: byHeader.url, headers: { "X-Key": "$TOKEN" } } }),
      byHeader,
    ],
    [
      ".gemini/settings.json",
      servers({ desk: { ...byHeader, type: undefined } }),
      { ...byHeader, type: "sse" },
    ],
    [
      ".cursor/mcp.json",
      servers({
        desk: { command: "desk", cwd: "${workspaceFolder}", env: { TOKEN: "${env:TOKEN}" } },
      }),
      byVariable,
    ],
    [
      ".vscode/mcp.json",
      '\ufeff// Mine\r\n{"servers": {"desk": {"command": "desk", "env": {"TOKEN": "${input:TOKEN}"},},}}',
      byVariable,
    ],
    [
      "opencode.jsonc",
      '{"mcp": {"desk": {"type": "local", "command": ["desk"], "environment": {"TOKEN": "{env:TOKEN}"}}}}',
      byVariable,
    ],
  ])("%s", async (file, text, transport) => {
    const { current, adoption } = await reviewAdoption(project({ [file]: text }), "desk");
    expect(serversOf(current)[0]?.transport).toEqual(transport);
    expect(adoption).toMatchObject({ needed: ["TOKEN"], vaulted: [], item: { secrets: [] } });
  });

  test.each([
    [{ command: "sh", args: ["-c", `desk --token ${SECRET}`] }, "command line (args[1])"],
    [{ command: "${DESK_TOKEN}" }, "would name its program"],
    [{ command: "desk", env: { PATH: "/opt:${env:PATH}" } }, "refers to PATH"],
    [{ command: "desk", envFile: ".env" }, '"envFile"'],
    [{ command: "desk", cwd: "/opt" }, "folder other than the project's"],
    [{ command: "desk", disabled: true }, "switched off"],
  ])("%j is listed, and not adopted", async (desk, why) => {
    const workspace = project({ ".cursor/mcp.json": servers({ desk }) });
    const inventory = await listUnmanaged(workspace);
    expect(inventory.items[0]?.error?.message).toContain(why);
    expect(JSON.stringify(inventory)).not.toContain(SECRET);
    expect((await refusal(reviewAdoption(workspace, "desk"))).message).toContain(why);
  });
});

describe("adopting a skill", () => {
  test("the original goes to the trash, and its agents get the approved copy", async () => {
    const workspace = project({ ".agents/skills/notes/SKILL.md": skillText("notes") });
    link(workspace, ".claude/skills/notes", "../../.agents/skills/notes");
    fs.mkdirSync(join(homedir(), ".gemini"));
    const { linked, trash } = await adoptNamed(workspace, "notes");

    expect(linked).toEqual(["claude", "gemini"]);
    expect(fs.lstatSync(join(workspace.root, ".claude/skills/notes")).isDirectory()).toBe(true);
    expect(read(workspace, ".agents/skills/notes/SKILL.md")).toBe(skillText("notes"));
    expect(await listUnmanaged(workspace)).toEqual({ items: [], hooks: [], unreadable: [] });
    await recoverFromTrash(workspace, trash[0]!.entry);
    expect(await statuses(workspace)).toEqual({ notes: "enabled", "original-notes": "disabled" });
  });

  test("a folder that is only linked to stays, and one behind a linked skills folder is refused", async () => {
    const outside = writeFiles(scratchFolder(), {
      "a/SKILL.md": skillText("a"),
      "b/SKILL.md": skillText("b"),
    });
    const workspace = project();
    link(workspace, ".claude/skills/a", join(outside, "a"));
    expect((await adoptNamed(workspace, "a")).trash).toEqual([]);
    link(workspace, ".cursor/skills", outside);
    expect((await refusal(reviewAdoption(workspace, "b"))).code).toBe("unsafe-path");
    expect(Object.keys(filesUnder(outside))).toHaveLength(2);
  });

  test("it is put back if its copy cannot be delivered", async () => {
    const workspace = project({
      ".gemini/skills/notes/SKILL.md": skillText("notes"),
      ".agents/skills/notes": "A file is in the way.",
    });
    link(workspace, ".github/skills/notes", "../../.gemini/skills/notes");
    expect((await refusal(adoptNamed(workspace, "notes"))).message).toContain(
      ".agents/skills/notes",
    );
    expect(read(workspace, ".github/skills/notes/SKILL.md")).toBe(skillText("notes"));
    expect(await statuses(workspace)).toEqual({});
    expect(readDeliveries(workspace).links).toEqual([]);

    await adoptNamed(workspace, "notes", "my-notes");
    expect(read(workspace, ".agents/skills/my-notes/SKILL.md")).toContain("Do the work.");
  });

  test("the review and the result say that git tracks it", async () => {
    const workspace = project({ ".claude/skills/notes/SKILL.md": skillText("notes") });
    for (const words of [
      ["init", "-q"],
      ["add", "."],
    ]) {
      execFileSync("git", words, { cwd: workspace.root });
    }
    const shown = await reviewAdoption(workspace, "notes");
    expect(shown.adoption.tracked).toEqual([".claude/skills/notes"]);
    expect((await shown.adopt()).notes[0]).toContain("Git tracks this path");
  });
});

describe("a server's entry with rules about its tools", () => {
  const CODEX = `[mcp_servers.db]
command = "db"
disabled_tools = ["drop_table"]
enabled_tools = ["query", "drop_table"]
default_tools_approval_mode = "prompt"
[mcp_servers.db.tools.query]
approval_mode = "approve"
`;
  const db = (rules: object) => servers({ db: { command: "db", ...rules } });

  function rulesIn(workspace: Workspace, file: string) {
    const text = read(workspace, file);
    const config: any = file.endsWith(".toml") ? parse(text) : JSON.parse(text);
    const { command, args, type, env_vars, ...rules } = (config.mcp_servers ?? config.mcpServers)
      .db;
    return { command, rules };
  }

  test.each([
    [".codex/config.toml", CODEX, "codex"],
    [".gemini/settings.json", db({ includeTools: ["a"], excludeTools: ["b"] }), "gemini"],
    [".mcp.json", db({ tools: ["query"] }), "copilot"],
  ] as const)("in %s passes them on to Plugseal's", async (file, text, agent) => {
    const workspace = project({ [file]: text });
    const { rules } = rulesIn(workspace, file);
    await linkAgent(workspace, agent);
    const shown = await reviewAdoption(workspace, "db");
    expect(shown.adoption.notes.join()).not.toContain("not carried over");
    await shown.adopt();
    const expected = { command: launcherPath(workspace.home), rules };
    expect(rulesIn(workspace, file)).toEqual(expected);

    await unlinkAgent(workspace, agent);
    await linkAgent(workspace, "claude");
    await linkAgent(workspace, agent);
    expect(rulesIn(workspace, file)).toEqual(expected);
  });

  test("leaves it to the user to change them afterwards", async () => {
    const file = ".gemini/settings.json";
    const workspace = project({ [file]: db({ excludeTools: ["drop_table"] }) });
    await adoptNamed(workspace, "db");
    writeFiles(workspace.root, {
      [file]: read(workspace, file).replace("excludeTools", "includeTools"),
    });
    await syncDeliveries(workspace);
    expect(rulesIn(workspace, file).rules).toEqual({ includeTools: ["drop_table"] });
  });

  test("is not adopted from a file that git tracks, unless they allow all", async () => {
    const all = servers({ all: { command: "all", tools: ["*"] } });
    const workspace = project({ ".codex/config.toml": CODEX, ".mcp.json": all });
    execFileSync("sh", ["-c", "git init -q && git add ."], { cwd: workspace.root });
    expect((await refusal(reviewAdoption(workspace, "db"))).message).toContain("disabled_tools");
    expect((await reviewAdoption(workspace, "all")).adoption.tracked).toEqual([".mcp.json"]);
  });
});

describe("adopting a server", () => {
  test("its secret ends up in the vault alone, and every other byte stays", async () => {
    stubVaultKey();
    const kept =
      '\ufeff# Mine\r\nmodel = "x"\r\n\r\n[mcp_servers.other]\r\ncommand = "other" # Stays\r\n';
    const table = `\r\n[mcp_servers.desk]\r\ncommand = "desk"\r\nargs = ["--stdio"]\r\ntool_timeout_sec = 5\r\n[mcp_servers.desk.env]\r\nDESK_TOKEN = "${SECRET}"\r\nREGION = "eu"\r\n`;
    const workspace = project({ ".codex/config.toml": kept + table });
    const projects = { [workspace.root]: { mcpServers: { desk: DESK } } };
    writeFiles(homedir(), { ".claude.json": JSON.stringify({ projects }) });

    const shown = await reviewAdoption(workspace, "desk");
    expect(shown.adoption.notes.at(-1)).toContain("tool_timeout_sec");
    const adopted = await shown.adopt();
    expect(adopted).toMatchObject({
      linked: ["claude", "codex"],
      vaulted: ["DESK_TOKEN"],
      pending: [],
    });

    const written = { ...filesUnder(workspace.root), ...filesUnder(homedir()) };
    expect(JSON.stringify([shown, adopted, written])).not.toContain(SECRET);
    expect(written[join(workspace.home, "audit/events.jsonl")]).toContain('"adopted"');
    const slot = new SlotIndex(workspace, readLedger(workspace)).require("desk");
    const [server] = approvedServers(await approvedExtension(workspace, slot));
    expect(await credentialsFor(server!)).toEqual({ DESK_TOKEN: SECRET });
    expect((await listUnmanaged(workspace)).items).toMatchObject([{ name: "other" }]);
    await unlinkAgent(workspace, "codex");
    expect(read(workspace, ".codex/config.toml")).toBe(kept);
  });

  test("it still starts in the project, with its secret", async () => {
    stubVaultKey();
    const desk = { command: "node", args: ["tools/desk.mjs"], env: { DESK_TOKEN: SECRET } };
    const source = fs.readFileSync(
      join(import.meta.dirname, "../../../testing/servers/unruly.mjs"),
    );
    const workspace = project({ ".mcp.json": servers({ desk }), "tools/desk.mjs": source });
    await adoptNamed(workspace, "desk");
    const slot = new SlotIndex(workspace, readLedger(workspace)).require("desk");
    const [server] = approvedServers(await approvedExtension(workspace, slot));
    const { cwd, env } = JSON.parse(await callForText(await connectApproved(server!), "about"));
    expect(cwd).toBe(workspace.root);
    expect(env.DESK_TOKEN).toMatch(/redacted/i);
  });

  test("with no keyring, nothing changes", async () => {
    const workspace = project({ ".mcp.json": servers({ desk: DESK }) });
    const before = filesUnder(workspace.root);
    expect((await refusal(adoptNamed(workspace, "desk"))).code).toBe("no-keyring");
    expect(filesUnder(workspace.root)).toEqual(before);
  });

  test("it is put back if the gateway cannot take its place", async () => {
    stubVaultKey();
    const text = servers({ desk: DESK, plugseal: { command: "someone-else" } });
    const workspace = project({ ".mcp.json": text });
    await refusal(adoptNamed(workspace, "desk"));
    expect(read(workspace, ".mcp.json")).toBe(text);
    expect([await statuses(workspace), readVault(workspace)]).toEqual([{}, []]);
    expect(JSON.stringify(filesUnder(workspace.home))).not.toContain(SECRET);
  });

  test("when its second config cannot be written, the first is as it was", async () => {
    stubVaultKey();
    const text = servers({ desk: DESK });
    const workspace = project({ ".mcp.json": text, ".cursor/mcp.json": text });
    const { renameSync } = fs;
    const failing = vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
      if (String(to).includes(".cursor")) {
        throw Object.assign(new Error("The disk is full."), { code: "ENOSPC", syscall: "rename" });
      }
      renameSync(from, to);
    });
    await expect(adoptNamed(workspace, "desk")).rejects.toThrow("The disk is full");
    failing.mockRestore();
    expect([read(workspace, ".mcp.json"), read(workspace, ".cursor/mcp.json")]).toEqual([
      text,
      text,
    ]);
    expect([await statuses(workspace), readVault(workspace)]).toEqual([{}, []]);
  });
});

test.each([
  [".claude/skills/desk/SKILL.md", skillText("desk"), skillText("desk", "Do more.")],
  [".mcp.json", servers({ desk: DESK }), servers({ desk: DESK }).replace(SECRET, "another")],
])("%s is refused if it changed after the review", async (file, before, after) => {
  stubVaultKey();
  const workspace = project({ [file]: before });
  const shown = await reviewAdoption(workspace, "desk");
  writeFiles(workspace.root, { [file]: after });
  expect((await refusal(shown.adopt())).code).toBe("source-changed");
  expect([read(workspace, file), await statuses(workspace)]).toEqual([after, {}]);
});

describe("several at once", () => {
  const named = (...ids: string[]) => ids.map((id) => ({ id }));
  const skills = (...names: string[]) =>
    Object.fromEntries(names.map((name) => [`.claude/skills/${name}/SKILL.md`, skillText(name)]));

  test("each is adopted where it lives, and two servers leave one file", async () => {
    const both = servers({ one: { command: "one" }, two: { command: "two" } });
    const workspace = project({ ...skills("a", "b"), ".mcp.json": both });
    writeFiles(homedir(), skills("mine"));
    const wanted = [...named("a", "one", "b", "two"), { id: "mine", personal: true }];
    const { adopted, left } = await adoptAll(await proposeAdopting(workspace, wanted));
    expect(left).toEqual([]);
    expect(Object.keys(await statuses(workspace))).toHaveLength(4);
    expect(adopted.at(-1)).toMatchObject({
      personal: true,
      deliveries: [{ extension: "skill:mine", agent: "claude", state: "delivered" }],
    });
    expect((await listUnmanaged(workspace)).items).toEqual([]);
  });

  test("those that cannot be adopted are named before the yes", async () => {
    const workspace = project({
      ...skills("a"),
      ".agents/skills/a/SKILL.md": skillText("a", "Another."),
      ".mcp.json": servers({ desk: DESK }),
    });
    const ids = (await listUnmanaged(workspace)).items.map(({ id }) => id);
    const { offers, left } = await proposeAdopting(workspace, named(...ids, "gone"));
    expect(offers).toHaveLength(1);
    expect(left.map(({ error }) => error.code)).toEqual(["name-taken", "no-keyring", "not-found"]);
  });

  test("one that fails stays as it was, and costs the others neither adoption nor link", async () => {
    const workspace = project({
      ".gemini/skills/a/SKILL.md": skillText("a"),
      ".gemini/skills/b/SKILL.md": skillText("b"),
      ".gemini/skills/c/SKILL.md": skillText("c"),
      ".agents/skills/c": "A file is in the way.",
    });
    const proposal = await proposeAdopting(workspace, named("a", "b", "c"));
    writeFiles(workspace.root, { ".gemini/skills/b/SKILL.md": skillText("b", "Edited.") });
    const { adopted, left } = await adoptAll(proposal);
    expect(adopted).toMatchObject([{ deliveries: [{ extension: "skill:a", agent: "gemini" }] }]);
    expect(left.map(({ error }) => error.code)).toEqual(["source-changed", "name-taken"]);
    expect(read(workspace, ".gemini/skills/b/SKILL.md")).toContain("Edited.");
    expect(read(workspace, ".gemini/skills/c/SKILL.md")).toBe(skillText("c"));
  });

  test("undoing puts skills back whole, with their links", async () => {
    const workspace = project({ ...skills("a", "b"), ".claude/skills/a/node_modules/x.js": "x" });
    link(workspace, ".cursor/skills/b", "../../.claude/skills/b");
    const before = filesUnder(join(workspace.root, ".claude/skills"));
    await adoptAll(await proposeAdopting(workspace, named("a", "b")));
    expect(listAdopted(workspace)).toHaveLength(2);
    const undoing = await propose({ workspace } as never, "undoAdoption", named("a", "b"));
    expect((await commit(undoing, { pinned: true })).left).toEqual([]);
    await syncDeliveries(workspace);
    expect(filesUnder(join(workspace.root, ".claude/skills"))).toEqual(before);
    expect(fs.readlinkSync(join(workspace.root, ".cursor/skills/b"))).toContain(".claude");
    expect(await statuses(workspace)).toEqual({});
  });

  test("undoing is refused, and changes nothing, when the original's place is taken", async () => {
    const workspace = project({ ".gemini/skills/a/SKILL.md": skillText("a") });
    await adoptNamed(workspace, "a");
    writeFiles(workspace.root, { ".gemini/skills/a/SKILL.md": "Newer." });
    const undoing = propose({ workspace } as never, "undoAdoption", named("a"));
    expect((await refusal(undoing)).code).toBe("name-taken");
    expect(Object.values(await statuses(workspace))).toEqual(["enabled"]);
  });
});

test("hooks in an agent's settings are listed, without Plugseal's own and without secrets", async () => {
  const hooks = ["./format.sh", `notify --token ${SECRET}`].map((command) => ({ command }));
  const workspace = project({
    ".claude/settings.json": JSON.stringify({ hooks: { Stop: [{ hooks }] } }),
  });
  for (const agent of ["claude", "codex", "gemini", "cursor", "copilot"] as const) {
    await linkAgent(workspace, agent);
  }
  const place = { path: ".claude/settings.json", agents: ["claude"], event: "Stop" };
  expect((await listUnmanaged(workspace)).hooks).toEqual([
    { ...place, action: "./format.sh" },
    place,
  ]);
});
