import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { commandLine } from "../../shared/command-line.ts";
import { DB_SERVER } from "../support/db-plugin.ts";
import { installServers } from "../support/gateway.ts";
import { cliJson, install, skillText } from "../support/packages.ts";
import { CLI, EXAMPLE, expect, REPOSITORY, type Sandbox, test } from "../support/sandbox.ts";

test.skip(process.platform !== "linux", "The terminal comes from util-linux's script.");

/** Runs the CLI on a real terminal, and gives one answer to each question. */
async function converse(sandbox: Sandbox, args: string[], answers: string[]) {
  const command = commandLine([process.execPath, CLI, ...args]);
  const child = spawn("script", ["--quiet", "--return", "--command", command, "/dev/null"], {
    cwd: sandbox.project,
    env: sandbox.env,
  });
  let screen = "";
  let answered = 0;
  child.stdout.on("data", (chunk) => {
    screen += chunk;
    if (screen.split(/\? \[(?:y\/N|Enter|numbers)/).length - 1 > answered) {
      child.stdin.write(`${answers[answered++]}\r`);
    }
  });
  const [code] = await once(child, "close");
  return { code, screen };
}

test("on a terminal it shows the review and asks, and Enter means no", async ({ sandbox }) => {
  const declined = await converse(
    sandbox,
    ["install", EXAMPLE],
    ["typo", "server.mjs", "full", "1", ""],
  );
  expect(declined.screen).toMatch(
    /node server\.mjs.*leaving off the server release-desk\?.*no file or part typo.* 1 │ .*Contributions.*\[x\].*switching on the server/s,
  );
  expect(declined.code).toBe(1);
  expect((await sandbox.cli("list", "--json")).json.extensions).toEqual([]);

  expect((await converse(sandbox, ["install", EXAMPLE], ["1", "yes"])).code).toBe(0);
  expect((await sandbox.cli("show", "release-review", "--json")).json).toMatchObject({
    status: "enabled",
    boundaries: [{ approved: true }],
  });
});

test("access is chosen with the first yes", { tag: "@slow" }, async ({ sandbox }) => {
  const install = ["install", EXAMPLE, "--no-network"];
  const { digest } = await cliJson(sandbox, "review", EXAMPLE);
  expect((await sandbox.cli(...install, "--accept", digest)).code).toBe(2);
  const { screen } = await converse(sandbox, install, ["1", "yes"]);
  expect(screen).toContain("It has no network.");
  expect(screen).not.toMatch(/\bas you\b/);
  expect((await cliJson(sandbox, "show", "release-review")).boundaries).toMatchObject([
    { approved: true, confinement: { access: { confined: true, network: false } } },
  ]);
});

test("approving a server's tools asks who is to ask", async ({ sandbox }) => {
  // The option could load other code first, so the list is not pinned at its first start.
  const db = { command: "node", args: ["--title=db", "db.cjs"] };
  await installServers(sandbox, "kit", { db }, { "db.cjs": DB_SERVER });
  const { screen } = await converse(sandbox, ["tools", "kit", "db"], ["y", "y"]);
  expect(screen).toMatch(
    /Should your agent ask[\s\S]*2 tools offered.*\s+Plugseal leaves the question/,
  );
});

test("a requirements review asks about each part, and records only what is confirmed", async ({
  sandbox,
}) => {
  const identity = "company:review-workflow";
  const review = ["plugin", "review", identity];
  for (const name of ["review-workflow", "commit-style"]) {
    await sandbox.cli("import", join(REPOSITORY, "examples/dalo/plugins", name));
  }
  const pending = async () => {
    const { plugins } = (await sandbox.cli(...review, "--json")).json;
    return plugins.flatMap((each: any) => each.questions).filter((each: any) => !each.approved);
  };
  const all = await pending();
  expect((await sandbox.cli(...review)).stderr).toContain("--accept");

  const withdrawn = await converse(sandbox, review, [...all.map(() => "y"), "n"]);
  expect(withdrawn.screen).toContain("In Codex:");
  expect(withdrawn.code).toBe(1);
  expect(await pending()).toEqual(all);

  // A no to the tool leaves its hook unasked.
  const asked = all.filter(({ id }: any) => !id.startsWith("hook:"));
  const answers = asked.map(({ id }: any) => (id.startsWith("tool:") ? "n" : "y"));
  expect((await converse(sandbox, review, [...answers, "y"])).code).toBe(0);
  const [tool, hook, ...others] = await pending();
  expect(others).toEqual([]);

  const approve = ["approve", "tool", `${identity}#${tool.id}`, "--accept", tool.hash];
  expect((await sandbox.cli(...approve)).code).toBe(0);
  expect((await sandbox.cli(...review, "--accept", hook.hash)).code).toBe(0);
  expect(await pending()).toEqual([]);
  expect((await sandbox.cli("list")).stdout).toContain("enabled, selected");
});

test("update with no id reviews what is outdated in a row, and asks once", async ({ sandbox }) => {
  for (const name of ["a", "b", "c"]) {
    await install(sandbox, sandbox.write(name, { "SKILL.md": skillText(name) }));
    sandbox.write(name, { "SKILL.md": skillText(name, "Newer.") });
  }
  expect((await sandbox.cli("update", "--trust-code")).code).toBe(2);
  const unasked = await sandbox.cli("update");
  expect(unasked.code).toBe(1);
  expect(unasked.stdout).toMatch(/update skill:a --accept.*update skill:b --accept/s);

  const { screen } = await converse(sandbox, ["update", "--all"], ["skip", "skip", "", "y"]);
  expect(screen).toMatch(/Review 3 of 3.*Left out\s+a, b.*Update 1 extension with.*Updated c/s);
  const [a, b, ...others] = (await cliJson(sandbox, "update")).reviews;
  expect(others).toEqual([]);

  const pinned = (digest: string) =>
    sandbox.cli("update", "a", "b", "--accept", a.digest, "--accept", digest);
  expect((await pinned(a.digest)).code).toBe(1);
  expect((await cliJson(sandbox, "update")).reviews).toHaveLength(2);
  expect((await pinned(b.digest)).code).toBe(0);
  expect((await cliJson(sandbox, "update")).reviews).toEqual([]);
});

test("several packages of one source are chosen or pinned, and answered once", async ({
  sandbox,
}) => {
  const names = ["a", "b", "c", "d", "e", "f"];
  const files = Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillText(name)]));
  const source = sandbox.write("many", files);
  const listed = async () =>
    (await cliJson(sandbox, "list")).extensions.map(({ id, status }: any) => `${id} ${status}`);

  expect((await converse(sandbox, ["install", source], ["all", "rest", ""])).code).toBe(1);
  const answers = ["9", "1-3", "SKILL.md", "", "skip", "", "y"];
  const { screen } = await converse(sandbox, ["install", source], answers);
  expect(screen).toMatch(/from 1 to 6.*Review 1 of 3.*1 │ ---.*Enable 2 extensions with/s);
  await converse(sandbox, ["import", source], ["1 2 4", "rest", "y"]);
  expect(await listed()).toEqual(["a enabled", "b disabled", "c enabled", "d disabled"]);
  await converse(sandbox, ["enable", "b", "d"], ["rest", "typo", "b", "skip", "y"]);

  const [e, f] = (await cliJson(sandbox, "install", source)).reviews.slice(4);
  const pinned = (digest: string) =>
    sandbox.cli("install", source, "--accept", e.digest, "--accept", digest, "--json");
  expect((await pinned("0".repeat(64))).json.error.code).toBe("digest-mismatch");
  expect((await pinned(f.digest)).code).toBe(0);
  expect(await listed()).toEqual(names.map((id) => `${id} ${id === "b" ? "disabled" : "enabled"}`));
});

test("an update keeps what was approved on with one yes, and names what stays off", {
  tag: "@slow",
}, async ({ sandbox }) => {
  const servers = (...names: string[]) => ({
    ".mcp.json": JSON.stringify({
      mcpServers: Object.fromEntries(
        names.map((name) => [name, { command: "node", args: [name] }]),
      ),
    }),
  });
  const manifest = { ".claude-plugin/plugin.json": JSON.stringify({ name: "kit" }) };
  const source = sandbox.write("kit", { ...manifest, ...servers("old") });
  await converse(sandbox, ["install", source, "--no-network"], ["all", "y"]);
  sandbox.write("kit", servers("old", "new"));

  const { screen } = await converse(sandbox, ["update", "kit"], ["1 2", "1,2", "y"]);
  expect(screen).toMatch(
    /\[x\] The server old +approved before.*no network.*leaving off the server new\?.*leaving off the server old\?/s,
  );
  expect(screen).toMatch(/Updated.*Awaiting approval.*The server new.*plugseal enable plugin:kit/s);
  expect((await cliJson(sandbox, "show", "kit")).boundaries).toMatchObject([
    { id: "mcp:old", approved: true, confinement: { access: { network: false } } },
    { id: "mcp:new", approved: false },
  ]);

  sandbox.write("kit", { "notes.md": "More.\n" });
  const { digest } = await cliJson(sandbox, "update", "kit");
  const { stdout } = await sandbox.cli("update", "kit", "--accept", digest);
  expect(stdout).toMatch(/Awaiting approval.*mcp:old.*mcp:new/s);
});

test("a restored project is asked about once, and never by a command that agents may run", async ({
  sandbox,
}) => {
  const { project, root } = sandbox;
  function restore() {
    renameSync(project, join(root, "backup"));
    cpSync(join(root, "backup"), project, { recursive: true });
    rmSync(join(root, "backup"), { recursive: true });
  }
  const status = async () => (await cliJson(sandbox, "list")).extensions[0].status;
  await install(sandbox, sandbox.write("tidy", { "SKILL.md": skillText("tidy") }));
  restore();
  expect((await converse(sandbox, ["list"], ["y"])).screen).toContain("plugseal moved");
  expect(await status()).toBe("disabled");
  expect((await converse(sandbox, ["sync"], ["y"])).screen).toContain("same project?");
  expect(await status()).toBe("enabled");

  restore();
  await converse(sandbox, ["moved"], [""]);
  expect((await converse(sandbox, ["sync"], ["y"])).screen).not.toContain("same project?");
  expect(await status()).toBe("disabled");
});

test("adopting several asks once, and keeps on what ran", async ({ sandbox }) => {
  sandbox.write(sandbox.project, {
    ".claude/skills/today/SKILL.md": skillText("today", "Tells the date.", "It is !`date`"),
    ".claude/skills/notes/SKILL.md": skillText("notes"),
    ".claude/skills/other/SKILL.md": skillText("other"),
  });
  const args = ["adopt", "today", "other", "notes"];
  const { code, screen } = await converse(sandbox, args, ["", "skip", "", "y"]);
  expect(screen).toMatch(/\[x\].*Link Claude Code.*Adopt 2 extensions.*Delivered to Claude Code/s);
  expect([code, screen.split("[y/N]").length - 1]).toEqual([0, 1]);
  expect((await cliJson(sandbox, "show", "today")).boundaries).toMatchObject([{ approved: true }]);
  expect((await cliJson(sandbox, "inventory")).items).toMatchObject([{ name: "other" }]);
});
