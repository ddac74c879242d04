import { existsSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { CLIENTS } from "./clients.ts";
import { exec, expect, type Machine, test, writeFile } from "./rig.ts";

const skill = (name: string, body = "Do it.") =>
  `---\nname: ${name}\ndescription: Does ${name}.\n---\n${body}\n`;

/** By the name that every agent should list. */
const UNTIDY = {
  "with-bom": `\ufeff${skill("with-bom")}`,
  "no-head": "Has no frontmatter.\n",
  "broken-yaml": "---\nname: broken-yaml\ndescription: When: a\nargument-hint: [a] [b]\n---\nGo.\n",
  "other-name": skill("Other Name"),
};

async function installUntidy(machine: Machine, root: string) {
  for (const [name, text] of Object.entries(UNTIDY)) {
    await machine.install(dirname(writeFile(join(root, name, "SKILL.md"), text)));
  }
}

const parts = (plugin: string) => ({
  "skills/tidy/SKILL.md": skill("tidy", `Then use ${plugin}:plan, and read ../plan/notes.md`),
  "skills/plan/SKILL.md": skill("plan"),
  "skills/plan/notes.md": `The notes of ${plugin}.`,
  "tests/fixture/SKILL.md": skill("fixture"),
  "commands/ship.md": "---\ndescription: Ships.\n---\nShip $ARGUMENTS.",
  "agents/reviewer.md": `---\nname: reviewer\ndescription: Reviews for ${plugin}.\n---\nReview.`,
});

const ours = (names: string[]) =>
  names.filter((name) => /tidy|plan$|ship|fixture|bom|head|yaml|^other/i.test(name)).toSorted();

test("Codex names each plugin's parts apart, and loads untidy skills", { tag: "@core" }, async ({
  rig,
}) => {
  const machine = await rig.machine();
  await machine.install(rig.plugin("one", parts("one")));
  await machine.install(rig.plugin("two", parts("two")));
  await installUntidy(machine, rig.root);
  await machine.plugseal("link", "codex");
  const session = await machine.codex({
    script: [exec("cat .codex/skills/two/skills/tidy/../plan/notes.md")],
  });
  const names = ["one", "two"].flatMap((id) => ["plan", "ship", "tidy"].map((n) => `${id}:${n}`));
  expect(ours(session.init.skills)).toEqual([...names, ...Object.keys(UNTIDY)].toSorted());
  expect(session.results[0].text).toContain("The notes of two.");
  expect(session.received).toContain("one-reviewer");
  expect(session.received).toContain("two-reviewer");
});

test("superpowers' skills are in Codex what they are by hand", async ({ rig }) => {
  const linked = "skills/subagent-driven-development/../requesting-code-review/code-reviewer.md";
  const [byHand, through] = await rig.codexBothWays([rig.published("superpowers")], {
    prompt: "$superpowers:brainstorming a game",
    script: [exec(`cat .*/skills/superpowers/${linked}`)],
  });
  const body = (text: string) => /<\/path>\n(.*?)<\/skill>/s.exec(text)?.[1];
  expect(byHand.init.skills).toContain("superpowers:brainstorming");
  expect(through.init.skills).toEqual(byHand.init.skills);
  expect(body(byHand.received)).toContain("# Brainstorming");
  expect(body(through.received)).toBe(body(byHand.received));
  expect(through.results[0].text).toContain("Code Review");
});

test("with all agents linked, each has every skill once, and the other parts", async ({ rig }) => {
  test.slow();
  const machine = await rig.machine();
  await machine.install(rig.plugin("one", parts("one")));
  await machine.install(rig.plugin("two", parts("two")));
  await installUntidy(machine, rig.root);
  for (const agent of ["claude", "codex", "gemini", "opencode", "copilot", "cursor"]) {
    await machine.plugseal("link", agent);
  }
  const expected = (mark: string, ...items: string[]) =>
    ["one", "two"]
      .flatMap((id) => items.map((item) => `${id}${mark}${item}`))
      .concat(Object.keys(UNTIDY))
      .toSorted();
  const skillsIn = async (agent: keyof typeof CLIENTS) =>
    ours(await CLIENTS[agent].skills(machine));

  expect.soft(await skillsIn("codex")).toEqual(expected(":", "tidy", "plan", "ship"));
  expect.soft(await skillsIn("gemini")).toEqual(expected("-", "tidy", "plan"));
  expect.soft(await skillsIn("opencode")).toEqual(expected("-", "tidy", "plan"));
  expect.soft(await skillsIn("copilot")).toEqual(expected("-", "tidy", "plan", "ship"));

  const config = JSON.parse((await machine.agent("opencode", ["debug", "config"])).stdout);
  expect(Object.keys(config.command).toSorted()).toEqual(["one-ship", "two-ship"]);
  expect(config.agent["two-reviewer"]).toMatchObject({ mode: "subagent", prompt: "Review." });

  const folder = join(machine.project, ".gemini/skills/two-tidy");
  const [, link] = /two-plan, and read (\S+)/.exec(readFileSync(join(folder, "SKILL.md"), "utf8"))!;
  expect(existsSync(join(folder, link))).toBe(true);
});

test("a Gemini extension and a Cursor plugin work in Claude Code", async ({ rig }) => {
  const machine = await rig.machine();
  const sources = [
    rig.plugin("gem", {
      "gemini-extension.json": { name: "gem" },
      "GEMINI.md": "Mind the gap.",
      "commands/git/fix.toml": `prompt = "Mend {{args}} with \${extensionPath}/x"`,
      "commands/stray.md": "Not a command of Gemini CLI.",
      "agents/rev.md": "---\nname: rev\ndescription: Reviews.\ntools: [read_file]\n---\nReview.",
    }),
    rig.plugin("cur", {
      ".cursor-plugin/plugin.json": { name: "cur", commands: "./own" },
      "own/ship.md": "Ship it.",
      "rules/style.mdc": "---\ndescription: Style.\n---\nUse const.",
    }),
  ];
  for (const source of sources) {
    rmSync(join(source, ".claude-plugin"), { recursive: true });
    await machine.install(source);
  }
  await machine.plugseal("link", "claude");
  const { init, received } = await machine.claude({ prompt: "/gem:git:fix the door" });
  const own = (names: string[]) => names.filter((name) => /^(gem|cur):/.test(name)).toSorted();
  expect(own(init.commands)).toEqual(["cur:ship", "cur:style", "gem:git:fix"]);
  expect(own(init.agents)).toEqual(["gem:rev"]);
  expect(received).toMatch(/Mend the door with \/.+\/gem\/x/);
  expect(received).toContain("Mind the gap.");
});

test("OpenCode starts the gateway from version 2's table in .opencode", async ({ rig }) => {
  const machine = await rig.machine();
  writeFile(join(machine.project, ".opencode/opencode.json"), '{"mcp": {"servers": {}}}');
  await machine.plugseal("link", "opencode");
  expect(existsSync(join(machine.project, "opencode.json"))).toBe(false);
  expect(await CLIENTS.opencode.server(machine, "plugseal")).toBe("connected");
});

test("Gemini CLI and Copilot CLI send a plugin's command and agents to the model", async ({
  rig,
}) => {
  test.slow();
  const machine = await rig.machine();
  const auth = { security: { auth: { selectedType: "gemini-api-key" } } };
  writeFile(join(machine.home, ".gemini/settings.json"), JSON.stringify(auth));
  // In Personal, since Gemini CLI asks the user before it loads a project's agents.
  await machine.install(rig.plugin("one", parts("one")), { flags: ["--global"] });
  await machine.plugseal("link", "gemini", "--global");
  await machine.plugseal("link", "copilot", "--global");
  let sent = "";
  // The first request is enough, so this model refuses it.
  const url = await machine.listen(
    createServer((request, response) => {
      request.on("data", (chunk) => (sent += chunk));
      request.on("end", () => response.writeHead(400).end("{}"));
    }),
  );

  const gemini = await machine.agent("gemini", ["-m", "gemini-2.5-pro", "-p", "/one:ship boats"], {
    env: { GEMINI_API_KEY: "none", GOOGLE_GEMINI_BASE_URL: url },
  });
  expect.soft(sent.includes("Ship boats."), gemini.stderr).toBe(true);
  expect.soft(sent.includes("Reviews for one."), gemini.stderr).toBe(true);

  sent = "";
  const copilot = await machine.agent("copilot", ["-p", "Hello"], {
    env: { COPILOT_PROVIDER_BASE_URL: url, COPILOT_MODEL: "scripted" },
  });
  expect(sent.includes("one-reviewer"), copilot.stderr).toBe(true);
});
