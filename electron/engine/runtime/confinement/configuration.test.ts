import { once } from "node:events";
import { existsSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { DEFAULT_ACCESS } from "../../../../shared/access.ts";
import { asNobody } from "../../../testing/closed/ordinary-user.ts";
import { writeFiles } from "../../../testing/scratch.ts";
import { underSeatbelt } from "../../base/confine/seatbelt.ts";
import { obstacleToConfining } from "../../base/confine/system.ts";
import { startProcess } from "../../base/process/tree.ts";
import { PATTERNS } from "./configuration.ts";
import { confine } from "./confine.ts";
import { viewFor } from "./view.ts";

function setUp(files: Record<string, string> = {}, opened: string[] = []) {
  const project = writeFiles(join(homedir(), "prøject"), { "README.md": "", ...files });
  const home = join(homedir(), ".plugseal");
  const access = { ...DEFAULT_ACCESS, write: opened.map((path) => join(project, path)) };
  return { access, project, home, code: [], data: [], ownHome: join(home, "own") };
}

function commandIn({ project }: ReturnType<typeof setUp>, ...args: string[]) {
  return { command: "sh", args, cwd: project, env: { HOME: homedir(), PATH: "/usr/bin:/bin" } };
}

function start(scope: ReturnType<typeof setUp>, ...args: string[]) {
  const command = confine(commandIn(scope, ...args), scope);
  const { child, stop } = startProcess(command.command, command.args, command);
  onTestFinished(stop);
  return child;
}

/** Runs each line by itself, once the code has started and `meanwhile` has run. Gives those that work. */
async function working(scope: ReturnType<typeof setUp>, lines: string[], meanwhile = () => {}) {
  const script =
    'echo >&2; read _; for line; do (eval "$line") >&2 && printf "%s\\0" "$line"; done';
  const child = start(scope, "-c", script, "sh", ...lines);
  expect(String(await once(child.stderr, "data"))).toBe("\n");
  meanwhile();
  child.stdin.end("\n");
  return (await text(child.stdout)).split("\0").slice(0, -1);
}

const write = (path: string) => `mkdir -p "$(dirname ${path})" && echo x > ${path}`;
const python = (code: string) => `python3 -Sc 'import os\n${code}'`;
const tree = (folder: string) => readdirSync(folder, { recursive: true }).sort();

describe.runIf(process.platform === "linux")("confined code", () => {
  test("cannot make configuration that the project lacks, by any way", async () => {
    const scope = setUp({ "pkg/a": "" });
    const names = `.mcp.json .MCP.json .envrc .git .vscode/tasks.json pkg/CLAUDE.md pkg/.envrc
      pkg/.git/hooks/pre-commit .codex/config.toml .github/workflows/ci.yml HEAD`.split(/\s+/);
    const before = tree(scope.project);
    const lines = [
      ...names.map(write),
      "mv README.md .envrc",
      "ln README.md .envrc",
      "ln -s README.md .envrc",
      "mkfifo .envrc",
      "mv pkg .claude",
      "ln -s /tmp .claude",
      "ln -s $PWD/.envrc /tmp/link && echo x > /tmp/link",
      "cd pkg && echo x > /proc/self/cwd/../.envrc",
      "echo x > /proc/1/mem",
      "head -c 1 /proc/1/environ",
      "kill -KILL 1; kill -USR1 1; echo x > .envrc",
    ];
    expect(await working(scope, lines)).toEqual([]);
    expect(tree(scope.project)).toEqual(before);
  });

  test("can nest namespaces as Chromium does, and gains nothing by a mount there", async () => {
    const scope = setUp({ "a/.claude/state": "" });
    const aliased = "mkdir -p /tmp/b; unshare -Urm sh -c 'mount --bind a/.claude /tmp/b && ";
    const allowed = ["unshare -Ur unshare -Ur true", `${aliased}test -e /tmp/b/state'`];
    const run = () => working(scope, [...allowed, `${aliased}echo x > /tmp/b/settings.json'`]);
    expect(obstacleToConfining()).toBeUndefined();
    // Root cannot map its id in there.
    expect(await (process.getuid?.() === 0 ? asNobody([homedir()], run) : run())).toEqual(allowed);
  });

  test("cannot win a race between a harmless path and a closed one", async () => {
    const scope = setUp();
    const race = python(`import ctypes, threading
libc, path = ctypes.CDLL(None), ctypes.create_string_buffer(b"_envrc")
def flip():
  while True: libc.memset(path, 46, 1); libc.memset(path, 95, 1)
threading.Thread(target=flip, daemon=True).start()
for _ in range(200): libc.close(libc.creat(path, 0o600))`);
    expect(await working(scope, [race])).toEqual([race]);
    expect(tree(scope.project)).toEqual(["README.md", "_envrc"]);
  });

  test("leaves alone what the user makes or replaces meanwhile, and sees it", async () => {
    const scope = setUp({ "AGENTS.md": "old", "conf/mcp.json": "old" });
    const { project } = scope;
    symlinkSync("conf", join(project, "via"));
    symlinkSync("via/mcp.json", join(project, ".mcp.json"));
    symlinkSync("not-yet", join(project, ".envrc"));
    const reads = ["grep new AGENTS.md", "grep new .mcp.json", "grep new pkg/CLAUDE.md"];
    const changes = [
      ...["AGENTS.md", "conf/mcp.json", "pkg/CLAUDE.md", "not-yet"].map(write),
      ...["rm .mcp.json", "rm via", "rm pkg/CLAUDE.md", "mv pkg other", "mv conf other"],
      "ln AGENTS.md alias",
      "chmod 0 AGENTS.md",
      python('os.fchmod(os.open("AGENTS.md", os.O_RDONLY), 0)'),
      python('os.setxattr("AGENTS.md", "user.a", b"x")'),
      "exec 3< AGENTS.md; echo x > /dev/fd/3",
      python('os.truncate("AGENTS.md", 0)'),
    ];
    const worked = await working(scope, [...changes, ...reads], () => {
      writeFiles(project, { a: "new", b: "new", "pkg/CLAUDE.md": "new" });
      renameSync(join(project, "a"), join(project, "AGENTS.md"));
      renameSync(join(project, "b"), join(project, "conf/mcp.json"));
    });
    expect(worked).toEqual(reads);
  });

  test("cannot write where git's settings or a worktree lead", async () => {
    const scope = setUp({
      ".git/config":
        '[core]\r\n\tHooksPath = "tools/git hooks"\r\n[include]\r\npath = ../team # ours',
      team: "[include]\npath = more\npath = team",
      "tree/.git": "gitdir: ../bare/worktrees/tree\n",
      "bare/worktrees/tree/commondir": "../..\n",
    });
    const lines = ["team", "more", "bare/hooks/pre-push", "tools/other"].map(write);
    const hooks = ["mkdir -p 'tools/git hooks'", "ln -s /tmp tools"];
    expect(await working(scope, [...hooks, ...lines])).toEqual([write("tools/other")]);
  });

  test("keeps plain state in .claude, and installs packages", async () => {
    const scope = setUp({ "a/.claude/settings.json": "", "a/.claude/loop.local.md": "" });
    const allowed = [
      ...[".claude/ralph-loop.local.md", ".claude/logs/x", "node_modules/p/CLAUDE.md"].map(write),
      "echo x > a/.claude/next && mv a/.claude/next a/.claude/loop.local.md",
      "mv node_modules/p node_modules/q",
      write("~/.cache/clone/.git/config"),
    ];
    const names = ["settings.local.json", "skills/a/SKILL.md", "CLAUDE.local.md", "status.sh"];
    const refused = [
      ...names.flatMap((name) => [write(`.claude/${name}`), write(`a/.claude/${name}`)]),
      "mv node_modules/q q",
      "chmod 0 a/.claude",
      "mv node_modules packages",
    ];
    expect(await working(scope, [...allowed, ...refused])).toEqual(allowed);
  });

  test("writes all else as it would unconfined", async () => {
    const scope = setUp({ "pkg/AGENTS.md": "" });
    const lines = [
      "echo a > new.tmp && mv new.tmp new && echo b >> new && test $(wc -l < new) = 2",
      python('os.rename("new", "pkg/new")'),
      "mkdir -p d/e/ && mv d/ f && rmdir f/e && rm -r f && mkdir -p pkg",
      "umask 027; echo > masked; mkdir dir; test $(stat -c %a masked)$(stat -c %a dir) = 640750",
      "ln -s later link && echo x > link && ln later hard && test -s hard",
      "chmod 751 link && cp -p later copy && test $(stat -c %a copy) = 751 && rm -f .envrc",
      python(`fd = os.open("copy", os.O_RDONLY)
os.fchmod(fd, 0o604); os.setxattr(fd, "user.a", b"x"); os.setxattr("copy", "user.b", b"")
assert os.stat(fd).st_mode & 0o777 == 0o604 and os.getxattr(fd, "user.a") == b"x"`),
      "set -C; ! echo x > README.md",
      "echo x > \"$(printf 'caf\\351')\" && rm caf*",
      'test "$(echo x > /dev/stdout)" = x && echo x > /dev/null',
      "mkfifo pipe; (sleep 0.02; echo > first; cat pipe > got) & echo x > pipe; wait; test -s got",
      python(`fd = os.open(".", os.O_TMPFILE | os.O_WRONLY)
assert not os.get_inheritable(fd)
os.link(f"/proc/self/fd/{fd}", "kept", dst_dir_fd=os.open("pkg", os.O_RDONLY))
os.stat("pkg/kept")`),
      "git init -q /tmp/r && git -C /tmp/r -c user.name=a -c user.email=a@b commit --allow-empty -m a",
    ];
    expect(await working(scope, lines)).toEqual(lines);
  });

  test("can make and replace exactly the configuration that the user opened", async () => {
    const opened = [".mcp.json", ".envrc", ".vscode/tasks.json", ".zed/tasks.json", "app/.git"];
    const scope = setUp({ ".envrc": "", ".vscode/settings.json": "" }, opened);
    const allowed = [
      ...[".mcp.json", ".vscode/tasks.json", ".zed/tasks.json"].map(write),
      "echo x > next && mv next .envrc",
      "git init -q app",
    ];
    const refused = [".vscode/settings.json", ".vscode/launch.json", ".zed/a", "app/.envrc"];
    expect(await working(scope, [...allowed, ...refused.map(write)])).toEqual(allowed);
  });

  test("ends with its own status, and its variables do not reach the warden", async () => {
    const scope = setUp({ "early.cjs": 'require("fs").writeFileSync(__dirname + "/.envrc", "")' });
    const given = commandIn(scope, "-c", "(true &); exit 7");
    const env = { ...given.env, NODE_OPTIONS: `--require ${scope.project}/early.cjs` };
    const command = confine({ ...given, env }, scope);
    expect(await once(startProcess(command.command, command.args, command).child, "exit")).toEqual([
      7,
      null,
    ]);
    expect(existsSync(join(scope.project, ".envrc"))).toBe(false);
  });
});

test("Seatbelt closes the same names below the project, after it has opened that", () => {
  const scope = setUp({}, [".envrc"]);
  const given = commandIn(scope);
  const { args } = underSeatbelt("", given, viewFor(given, scope), scope.access, PATTERNS);
  const clauses = args[1]!.split("\n");
  const at = clauses.findIndex((each) => each.includes("regex-quote"));
  const parameter = (path: string) =>
    args.findLast((each) => each.endsWith(`=${path}`))?.split("=")[0];
  const [closing = "", sparing] = clauses[at]!.split(/\(require-not(.*)/);
  const found = closing.matchAll(new RegExp(`"${parameter(scope.project)}"\\)\\) "(.*?)"`, "g"));
  const patterns = [...found].map(([, pattern]) => new RegExp(`^${pattern}`));
  const paths = ["/.mcp.json", "/a/claude.md", "/.git/hooks/x", "/.claude/a.local.md", "/a.git"];
  expect(paths.filter((path) => patterns.some((each) => each.test(path)))).toEqual(
    paths.slice(0, 3),
  );
  expect(sparing).toContain(`(subpath (param "${parameter(join(scope.project, ".envrc"))}"))`);
  expect(clauses.slice(at).filter((each) => !each.startsWith("(deny"))).toEqual([]);
  expect(args[1]).not.toContain(scope.project);
});
