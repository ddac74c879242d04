import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { join, relative } from "node:path";
import { startGitHub } from "../../electron/testing/github/server.ts";
import { mirrorServer } from "../../scripts/agents/packages.ts";
import { skillText } from "../support/packages.ts";
import { follow, newPerson, type Person } from "./manual-reader.ts";
import { test as base, expect, type Machine, writeFile } from "./rig.ts";

const SLOW = { tag: "@slow" };

const test = base.extend<{ machine: Machine; you: Person; github }>({
  machine: async ({ rig }, use) => use(await rig.machine()),
  you: async ({ machine }, use) => use(await newPerson(machine, "you")),
  github: async ({ machine }, use) => {
    const github = await startGitHub(machine.listen);
    Object.assign(machine.env, github.env);
    await use(github);
    await github.stop();
  },
});

function filesOf(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => {
      const path = join(entry.parentPath, entry.name);
      const bytes = readFileSync(path);
      return [relative(folder, path), statSync(path).mode & 0o100 ? { executable: bytes } : bytes];
    });
  return Object.fromEntries(files);
}

/** What happened before a page begins: an extension was enabled, and Claude Code linked. */
async function alreadyHas(machine: Machine, { project, env }: Person, source: string) {
  async function plugseal(...args: string[]) {
    const { code, stdout } = await machine.cli([...args, "--json"], { cwd: project, env });
    expect(code, stdout).toBe(0);
    return JSON.parse(stdout);
  }
  const { digest } = await plugseal("review", source);
  await plugseal("link", "claude");
  await plugseal("install", source, "--accept", digest);
}

test("Getting started", SLOW, async ({ machine, you }) => {
  await follow(machine, you, "getting-started.md", { failing: ["plugseal verify"] });
});

test("Install a plugin", SLOW, async ({ rig, machine, you, github }) => {
  github.create("obra/superpowers", filesOf(rig.published("superpowers")));
  await follow(machine, you, "install-a-plugin.md");
});

test("Add a server", SLOW, async ({ machine, you }) => {
  test.slow();
  await mirrorServer(machine, "memory");
  await follow(machine, you, "add-a-server.md");
});

test("Take an update", SLOW, async ({ machine, you, github }) => {
  const manifest = (version: string) =>
    JSON.stringify({ name: "notes", version, description: "Drafts release notes." }, null, 2);
  const skill = (body: string) => skillText("draft", "Drafts release notes.", body);
  const repository = github.create("acme/notes", {
    ".claude-plugin/plugin.json": manifest("1.0.0"),
    "skills/draft/SKILL.md": skill("List the changes."),
  });
  await alreadyHas(machine, you, "acme/notes");
  const command = "git log --oneline -5";
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command }] }] };
  repository.commit({
    ".claude-plugin/plugin.json": manifest("1.1.0"),
    "skills/draft/SKILL.md": skill("List the changes, newest first."),
    "hooks/hooks.json": JSON.stringify({ hooks }),
  });
  await follow(machine, you, "take-an-update.md");
});

test("Connect your agents", SLOW, async ({ machine, you }) => {
  await alreadyHas(machine, you, "bundled:code-review");
  writeFile(
    join(you.project, ".claude/skills/tidy/SKILL.md"),
    skillText("tidy", "Tidies imports."),
  );
  writeFile(join(you.home, ".codex/config.toml"), "");
  await follow(machine, you, "agents.md");
});

test("Set up a team and CI", SLOW, async ({ machine, you }) => {
  await follow(machine, you, "teams.md", {
    before: {
      "Join as a teammate": () => newPerson(machine, "teammate", you),
      "Check every pull request": () => newPerson(machine, "ci", you),
      "Take a review back": () => you,
    },
    failing: Array(2).fill("plugseal verify --reviewer <fingerprint>"),
  });
});

test("Write and sign a plugin", SLOW, async ({ machine, you }) => {
  await follow(machine, you, "authoring.md", {
    before: {
      "Write the plugin": ({ snippet }) =>
        writeFile(join(you.project, "notes/plugin.json"), snippet),
    },
  });
});

test("Fix a problem", SLOW, async ({ machine, you }) => {
  const { home, project } = you;
  await alreadyHas(machine, you, "bundled:release-review");
  await follow(machine, you, "fix-a-problem.md", {
    before: {
      'An extension says "changed"': () =>
        appendFileSync(join(project, ".codeagent/plugins/release-review/README.md"), "More.\n"),
      "A hook or server cannot open a file": () => mkdirSync(join(home, "notes")),
      "Plugseal reports a conflict": async () => {
        writeFile(join(project, ".claude/skills/code-review/SKILL.md"), skillText("code-review"));
        await alreadyHas(machine, you, "bundled:code-review");
      },
      "My agent cannot start Plugseal": () => rmSync(join(home, ".plugseal/bin/plugseal")),
      "Everything is disabled since I moved the project": () => {
        cpSync(project, `${project}.backup`, { recursive: true });
        rmSync(project, { recursive: true });
        renameSync(`${project}.backup`, project);
      },
    },
    failing: ["plugseal enable release-review", "plugseal sync"],
  });
});
