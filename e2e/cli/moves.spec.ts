import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI, expect, type Sandbox, test } from "../support/sandbox.ts";

const GUARD = { type: "command", command: "echo Not today >&2; exit 2" };
const KIT = {
  ".claude-plugin/plugin.json": JSON.stringify({ name: "kit", description: "A kit." }),
  "hooks/hooks.json": JSON.stringify({
    hooks: { PreToolUse: [{ matcher: "Edit", hooks: [GUARD] }] },
  }),
};
const skill = (name: string) => ({
  "SKILL.md": `---\nname: ${name}\ndescription: Tidies.\n---\nTidy up.\n`,
});

function run(sandbox: Sandbox, cwd: string, args: string[], input = "") {
  const env = { ...sandbox.env, PLUGSEAL_VAULT_KEY: Buffer.alloc(32, 1).toString("base64") };
  return spawnSync(process.execPath, [CLI, ...args], { cwd, env, input, encoding: "utf8" });
}

const json = (sandbox: Sandbox, cwd: string, ...args: string[]) =>
  JSON.parse(run(sandbox, cwd, [...args, "--json"]).stdout);

function install(sandbox: Sandbox, cwd: string, source: string) {
  const { id, digest, boundaries } = json(sandbox, cwd, "review", source);
  expect(json(sandbox, cwd, "install", source, "--accept", digest).error).toBeUndefined();
  for (const boundary of boundaries) {
    json(sandbox, cwd, "approve", id, boundary.id, "--accept", boundary.hash);
  }
}

/** A project with a skill and a guard, linked to Codex. */
function project(sandbox: Sandbox, folder = "work/shop", name = "tidy") {
  const root = sandbox.write(folder, { ".git/HEAD": "ref: refs/heads/main\n" });
  install(sandbox, root, sandbox.write(`work/sources/${name}`, skill(name)));
  install(sandbox, root, sandbox.write("work/sources/kit", KIT));
  json(sandbox, root, "link", "codex");
  return root;
}

const enabled = (sandbox: Sandbox, cwd: string) =>
  json(sandbox, cwd, "list", "--enabled").extensions.map(({ id }: { id: string }) => id);

/** What the entry that was written at `named` says to a call in `cwd`. */
function call(sandbox: Sandbox, cwd: string, named: string, tool: string, command = "ls") {
  const event = { hook_event_name: "PreToolUse", tool_name: tool, tool_input: { command }, cwd };
  const args = ["hook", "--agent", "codex", "--event", "PreToolUse", "-C", named];
  const { stdout, stderr } = run(sandbox, cwd, args, JSON.stringify(event));
  return stdout + stderr;
}

const hooksOf = (root: string) => readFileSync(join(root, ".codex/hooks.json"), "utf8");

function copy(from: string, to: string) {
  cpSync(from, to, { recursive: true });
  return to;
}

test("a project whose parent is moved keeps everything, and its old path gets nothing", ({
  sandbox,
}) => {
  const before = project(sandbox);
  install(sandbox, before, sandbox.copyExample());
  const field = ["release-review", "release-desk", "RELEASE_STAMP_KEY"];
  expect(run(sandbox, before, ["credentials", "set", ...field], "a-secret").stderr).toBe("");
  install(sandbox, before, sandbox.write("work/sources/old", skill("old")));
  json(sandbox, before, "remove", "old", "-y");
  renameSync(dirname(before), join(sandbox.root, "my work"));
  const after = join(sandbox.root, "my work/shop");
  mkdirSync(join(before, ".git"), { recursive: true });
  expect(json(sandbox, before, "audit").events).toEqual([]);
  expect(json(sandbox, before, "trash").trash).toEqual([]);

  expect(call(sandbox, after, before, "apply_patch")).toContain("Not today");
  expect(call(sandbox, after, before, "Bash")).toBe("");
  expect(hooksOf(after)).toContain(after);
  expect(hooksOf(after)).not.toContain(before);
  expect(enabled(sandbox, after).sort()).toEqual(["kit", "release-review", "tidy"]);
  expect(run(sandbox, after, ["verify"]).status).toBe(0);
  const vault = json(sandbox, after, "doctor").checks.filter(({ id }: any) => /vault/.test(id));
  expect(new Set(vault.map(({ status }: any) => status))).toEqual(new Set(["ok"]));
  expect(JSON.stringify(json(sandbox, after, "show", "tidy"))).toContain("my work/sources/tidy");
  const kinds = json(sandbox, after, "audit").events.map(({ kind }: any) => kind);
  expect(kinds).toEqual(expect.arrayContaining(["enabled", "linked", "moved"]));
  expect(run(sandbox, after, ["trash", "recover", "old"]).status).toBe(0);

  json(sandbox, after, "unlink", "codex");
  expect([".codex", ".agents"].filter((name) => existsSync(join(after, name)))).toEqual([]);
  install(sandbox, before, sandbox.write("new", skill("new")));
  expect(enabled(sandbox, before)).toEqual(["new"]);
  expect(json(sandbox, before, "audit").events).not.toEqual([]);
});

test("two projects that are swapped each keep their own", ({ sandbox }) => {
  const [one, two] = [project(sandbox, "one", "first"), project(sandbox, "two", "second")];
  json(sandbox, two, "disable", "kit");
  renameSync(one, `${one}~`);
  renameSync(two, one);
  renameSync(`${one}~`, two);
  expect(call(sandbox, two, one, "apply_patch")).toContain("Not today");
  expect(call(sandbox, one, two, "apply_patch")).toBe("");
  expect(enabled(sandbox, one)).toEqual(["second"]);
  expect([one, two].map((root) => run(sandbox, root, ["verify"]).status)).toEqual([0, 0]);
});

test("a copy inherits nothing, and sheds the deliveries that came with it", ({ sandbox }) => {
  const original = project(sandbox);
  const other = copy(original, join(sandbox.root, "copy"));
  expect(call(sandbox, other, original, "apply_patch")).toBe("");
  expect(call(sandbox, other, original, "apply_patch")).toBe("");
  expect(enabled(sandbox, other)).toEqual([]);
  expect([".codex", ".agents"].filter((name) => existsSync(join(other, name)))).toEqual([]);
  expect(json(sandbox, other, "moved", "--from", original).error.code).toBe("denied");
  expect(run(sandbox, other, ["link", "codex"]).status).toBe(0);
  expect(call(sandbox, original, original, "apply_patch")).toContain("Not today");
  expect(run(sandbox, original, ["verify"]).status).toBe(0);
});

for (const [where, folder] of [
  ["at its own path", "work/shop"],
  ["elsewhere", "restored"],
] as const) {
  test(`a project that is restored ${where} has only its guards until a person answers`, ({
    sandbox,
  }) => {
    const before = project(sandbox);
    const backup = copy(before, join(sandbox.root, "backup"));
    rmSync(before, { recursive: true });
    const after = copy(backup, join(sandbox.root, folder));
    const listed = json(sandbox, after, "list", "--enabled");
    expect(listed).toMatchObject({ extensions: [], notices: [{ code: "approval-required" }] });
    expect(json(sandbox, after, "doctor", "--fix").fixed).toEqual([]);
    expect(call(sandbox, after, before, "apply_patch")).toContain("Not today");
    expect(call(sandbox, after, before, "Bash")).toBe("");
    const start = ["hook", "--agent", "codex", "--event", "SessionStart", "-C", before];
    const event = JSON.stringify({ hook_event_name: "SessionStart", cwd: after });
    expect(run(sandbox, after, [...start, "--start-check"], event).stdout).toContain(
      "plugseal moved",
    );
    const answer = `plugseal moved --from ${before}`;
    expect(call(sandbox, after, before, "Bash", answer)).toContain("only Plugseal's read-only");
    expect(json(sandbox, after, "moved").error.code).toBe("approval-required");

    expect(json(sandbox, backup, "moved", "--separate").from).toBeNull();
    expect(json(sandbox, backup, "list").notices).toBeUndefined();
    expect(call(sandbox, backup, backup, "apply_patch")).toBe("");
    expect(json(sandbox, after, "moved", "--from", before).from).toBe(before);
    expect(call(sandbox, after, after, "apply_patch")).toContain("Not today");
    expect(hooksOf(after)).toContain(after);
    expect(run(sandbox, after, ["verify"]).status).toBe(0);
    expect(enabled(sandbox, backup)).toEqual([]);
  });
}

test("state with no identity gains one when it is seen, and is asked about if it moved first", ({
  sandbox,
}) => {
  const [seen, unseen] = [project(sandbox, "seen"), project(sandbox, "unseen", "other")];
  rmSync(join(sandbox.plugsealHome, "projects.json"));
  call(sandbox, seen, seen, "Bash");
  renameSync(seen, `${seen}-2`);
  renameSync(unseen, `${unseen}-2`);
  expect(enabled(sandbox, `${seen}-2`)).toHaveLength(2);
  expect(json(sandbox, `${unseen}-2`, "list").notices[0].message).toContain(`was at ${unseen}.`);
  json(sandbox, `${unseen}-2`, "moved", "--from", unseen);
  expect(enabled(sandbox, `${unseen}-2`)).toHaveLength(2);
});

test("a moved project's worktree works again once git has repaired it", ({ sandbox }) => {
  const before = sandbox.write("shop", {});
  const git = (cwd: string, ...args: string[]) => {
    const who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    expect(spawnSync("git", [...who, ...args], { cwd, env: sandbox.env }).status).toBe(0);
  };
  git(before, "init");
  project(sandbox, "shop");
  git(before, "add", ".");
  git(before, "commit", "-m", "Add extensions");
  git(before, "worktree", "add", "inner");
  json(sandbox, join(before, "inner"), "sync");
  const after = join(sandbox.root, "store");
  const tree = join(after, "inner");
  renameSync(before, after);
  git(after, "worktree", "repair", "inner");
  expect(call(sandbox, tree, join(before, "inner"), "apply_patch")).toContain("Not today");
  expect(enabled(sandbox, tree)).toHaveLength(2);
  expect([after, tree].map((root) => run(sandbox, root, ["verify"]).status)).toEqual([0, 0]);
});
