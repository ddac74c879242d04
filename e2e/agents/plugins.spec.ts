import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { textIn } from "../../scripts/agents/model.ts";
import { bash, expect, test, writeFile } from "./rig.ts";

const CORE = { tag: "@core" };

const SIX = [
  "feature-dev",
  "hookify",
  "pr-review-toolkit",
  "ralph-loop",
  "security-guidance",
  "superpowers",
];

/** A file's text after its frontmatter. */
function bodyOf(plugin: string, path: string) {
  return readFileSync(join(plugin, path), "utf8")
    .replace(/^---\n.*?\n---\n/s, "")
    .trim();
}

test("six published plugins have the same skills, commands and agents", async ({ rig }) => {
  const [byHand, through] = await rig.claudeBothWays(SIX.map(rig.published));

  expect(byHand.init.plugins.map(({ name }) => name)).toEqual(expect.arrayContaining(SIX));
  expect(through.init.plugins.map(({ name }) => name)).toEqual(expect.arrayContaining(SIX));
  expect(through.init.skills).toEqual(byHand.init.skills);
  expect(through.init.commands).toEqual(byHand.init.commands);
  expect(through.init.agents).toEqual(byHand.init.agents);
});

test("superpowers introduces itself, and its skills find each other", CORE, async ({ rig }) => {
  const plugin = rig.published("superpowers");
  const script = [
    { tool: "Skill", input: { skill: "superpowers:brainstorming" } },
    (turn: object) => {
      const folder = /^Base directory for this skill: (.+)$/m.exec(textIn(turn))![1];
      return bash(`cat "${folder}/../writing-plans/SKILL.md"`);
    },
  ];

  for (const { way, turns, received, results } of await rig.claudeBothWays([plugin], { script })) {
    expect(textIn(turns[0]), way).toContain("You have superpowers");
    expect(received, way).toContain(bodyOf(plugin, "skills/brainstorming/SKILL.md"));
    expect(results[1].text, way).toContain(bodyOf(plugin, "skills/writing-plans/SKILL.md"));
  }
});

test("two plugins each keep their own code-reviewer", async ({ rig }) => {
  const names = ["feature-dev", "pr-review-toolkit"];
  const plugins = names.map(rig.published);
  const script = names.flatMap((name) => {
    const task = { description: "Review", prompt: "Review it.", run_in_background: false };
    return [{ tool: "Agent", input: { ...task, subagent_type: `${name}:code-reviewer` } }, "Fine."];
  });

  for (const { way, turns } of await rig.claudeBothWays(plugins, { script })) {
    const [first, second] = plugins.map((it) => bodyOf(it, "agents/code-reviewer.md"));
    expect(first).not.toBe(second);
    expect(textIn(turns[1]), way).toContain(first);
    expect(textIn(turns[3]), way).toContain(second);
  }
});

test("ralph-loop takes its five turns, and cleans up", async ({ rig }) => {
  const prompt = "/ralph-loop:ralph-loop Count to ten --max-iterations 5";

  for (const session of await rig.claudeBothWays([rig.published("ralph-loop")], { prompt })) {
    const { way, turns, project } = session;
    expect(turns.length, way).toBe(5);
    expect(existsSync(join(project, ".claude/ralph-loop.local.md")), way).toBe(false);
  }
});

test("a hookify rule blocks its call, and no other", CORE, async ({ rig }) => {
  const rule = "name: no\nenabled: true\nevent: bash\npattern: forbidden\naction: block";
  const [byHand, through] = await rig.claudeBothWays([rig.published("hookify")], {
    script: [bash("touch forbidden"), bash("touch fine"), bash("touch also-fine")],
    prepare: ({ project }) =>
      writeFile(join(project, ".claude/hookify.no.local.md"), `---\n${rule}\n---\nNot that.\n`),
  });

  for (const { way, project, stdout } of [byHand, through]) {
    const made = ["forbidden", "fine", "also-fine"].filter((it) => existsSync(join(project, it)));
    expect(made, way).toEqual(["fine", "also-fine"]);
    expect(stdout, way).toContain("Not that.");
  }
  expect(through.results).toEqual(byHand.results);
});

test("security-guidance warns of a risky edit, and holds up nothing else", async ({ rig }) => {
  const write = (file_path: string, content: string) => ({
    tool: "Write",
    input: { file_path, content },
  });
  const script = [
    write("plain.py", "print(1)\n"),
    write("risky.py", "import pickle\npickle.loads(data)\n"),
    bash("echo fine"),
  ];
  const [byHand, through] = await rig.claudeBothWays([rig.published("security-guidance")], {
    script,
  });

  for (const { way, turns, results, project } of [byHand, through]) {
    expect(textIn(turns[1]), way).not.toContain("Security Warning");
    expect(textIn(turns[2]), way).toContain("Security Warning");
    expect(
      results.map(({ isError }) => isError),
      way,
    ).toEqual([false, false, false]);
    expect(existsSync(join(project, "risky.py")), way).toBe(true);
  }
  expect(through.turns.length).toBe(byHand.turns.length);
});
