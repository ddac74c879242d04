import { expect, test } from "vitest";
import { packageFolder } from "../../../testing/scratch.ts";
import { open } from "../../../testing/workspace.ts";
import { reachOf } from "./reach.ts";

const ROOT = `\${CLAUDE_PLUGIN_ROOT}`;
const MANIFEST = { ".claude-plugin/plugin.json": '{"name": "kit"}' };
const skill = (body) => `---\nname: tidy\ndescription: Tidies.\n---\n${body}\n`;
const hook = (command) => ({
  "hooks/hooks.json": JSON.stringify({
    hooks: { SessionStart: [{ hooks: [{ type: "command", command }] }] },
  }),
});

async function reach(files) {
  const found = reachOf(await open(packageFolder("kit", files)));
  const having = (role) =>
    Object.keys(files).filter((path) => (found.roles.get(path) ?? "rest") === role);
  return { ...found, having };
}

test("a command leads to its script, and a skill to what it names", async () => {
  const { having, scripts, hosts } = await reach({
    ...MANIFEST,
    ...hook(`"${ROOT}/hooks/launch.cmd" start`),
    "hooks/launch.cmd": 'exec bash "$DIR/$1"',
    "hooks/start": '#!/bin/sh\n. "$DIR/../lib/Shared.sh"\ncat "$ROOT/words.txt"',
    "lib/shared.sh": "curl https://docs.example.com@API.example.org/x; sh $DIR/../hooks/start",
    "words.txt": "Then ./.gitignore",
    ".gitignore": "# See README.md",
    "skills/tidy/SKILL.md": skill(
      "Update README.md and ~/x/README.md. Read [this](<my notes.md>) and steps.md.",
    ),
    "skills/tidy/my notes.md": "",
    "skills/tidy/steps.md": "Run scripts\\fix.py",
    "skills/tidy/scripts/fix.py": "",
    "README.md": "See tests/all.sh and https://unread.example.com",
    "tests/all.sh": "",
  });
  expect(having("loaded")).toEqual([
    ".claude-plugin/plugin.json",
    "hooks/hooks.json",
    "skills/tidy/SKILL.md",
  ]);
  expect(having("run")).toEqual(["hooks/launch.cmd", "hooks/start", "lib/shared.sh"]);
  expect(having("rest")).toEqual(["README.md", "tests/all.sh"]);
  expect(Object.values(scripts)).toEqual([["hooks/launch.cmd", "hooks/start"]]);
  expect([...hosts]).toEqual([["lib/shared.sh", ["api.example.org"]]]);
});

test("imports are followed, from a server's own folder too", async () => {
  const db = { command: "node", args: ["main.js"], cwd: `${ROOT}/server` };
  const { having } = await reach({
    ...MANIFEST,
    ...hook(`python3 ${ROOT}/hooks/stop.py`),
    ".mcp.json": JSON.stringify({ mcpServers: { db } }),
    "server/main.js": 'require("./tools");',
    "server/tools/index.js": "",
    "hooks/stop.py": "\ufeffimport os\r\nfrom core import (\r\n  rules,\r\n)\r\n",
    "core/rules.py": "from .load import all",
    "core/load.py": "",
    "core/unused.py": "",
  });
  expect(having("rest")).toEqual(["core/unused.py"]);
  expect(having("referred")).toEqual([]);
});

test("a script that a skill runs as it loads is run", async () => {
  const files = { "SKILL.md": skill("!`sh status.sh`"), "status.sh": "" };
  expect((await reach(files)).having("run")).toEqual(["status.sh"]);
});

test.each([
  [".cursor-plugin/plugin.json", "rules/a.mdc", "---\nalwaysApply: true\n---\nBe brief."],
  ["gemini-extension.json", "GEMINI.md", "Be brief."],
  ["gemini-extension.json", "commands/a.toml", 'prompt = "Be brief."'],
  [".claude-plugin/plugin.json", "output-styles/a.md", "Be brief."],
])("beside %s, %s is loaded", async (manifest, path, text) => {
  const files = { [manifest]: '{"name": "kit", "version": "1.0.0"}', [path]: text };
  expect((await reach(files)).having("loaded")).toEqual([manifest, path]);
});
