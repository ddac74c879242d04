import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, writeFile } from "./rig.ts";

const MANIFEST = ".claude-plugin/plugin.json";

const named = (name: string) => `---\nname: ${name}\ndescription: Helps.\n---\nBe brief.\n`;
const NAMELESS = "---\ndescription: Helps.\n---\nBe brief.\n";
const BARE = "# Help\n\nBe brief.\n";
const LOOSE_YAML =
  "---\nname: loose\ndescription: Use when: asked. <b>Example: this</b>\n---\nGo.\n";

/** Ways in which published plugins are laid out, by the plugin's name. */
const LAYOUTS: Record<string, Record<string, string | object>> = {
  nested: {
    "commands/git/push.md": NAMELESS,
    "commands/README.md": BARE,
    "agents/team/lead.md": named("lead"),
    "skills/group/inner/SKILL.md": named("inner"),
    "skills/outer/SKILL.md": named("outer"),
  },
  renamed: {
    "skills/folder/SKILL.md": named("other-name"),
    "skills/spaced/SKILL.md": named("Two Words"),
    "agents/file.md": named("other-agent"),
    "commands/file.md": named("other-command"),
  },
  untidy: {
    "skills/bare/SKILL.md": BARE,
    "skills/nameless/SKILL.md": NAMELESS,
    "skills/marked/SKILL.md": `\uFEFF${named("marked").replaceAll("\n", "\r\n")}`,
    "skills/loose/SKILL.md": LOOSE_YAML,
    "agents/loose.md": LOOSE_YAML,
    "agents/bare.md": BARE,
    "commands/Upper_Case.md": BARE,
    "commands/empty.md": "",
  },
  moved: {
    [MANIFEST]: {
      name: "moved",
      skills: ["./extra", "./single"],
      commands: ["./prompts", "./one.md"],
      agents: ["./people/ann.md"],
    },
    "extra/far/SKILL.md": named("far"),
    "single/SKILL.md": named("single"),
    "prompts/ask.md": NAMELESS,
    "one.md": NAMELESS,
    "people/ann.md": named("ann"),
    "skills/usual/SKILL.md": named("usual"),
    "commands/usual-command.md": NAMELESS,
    "agents/usual.md": named("usual"),
  },
  mapped: {
    [MANIFEST]: {
      name: "mapped",
      commands: { about: { source: "./about.md" }, inline: { content: "Be brief." } },
    },
    "about.md": NAMELESS,
  },
  Mixed_Case: { "skills/same/SKILL.md": named("same"), "commands/same.md": NAMELESS },
  "at-top": { "SKILL.md": named("at-top") },
  "no-manifest": { "skills/found/SKILL.md": named("found"), "commands/run.md": NAMELESS },
};

for (const [name, files] of Object.entries(LAYOUTS)) {
  test(`Claude Code lists the same parts of the plugin ${name}`, async ({ rig }) => {
    const plugin = rig.plugin(name, files);
    if (name === "no-manifest") {
      rmSync(join(plugin, ".claude-plugin"), { recursive: true });
    }

    const [byHand, through] = await rig.claudeBothWays([plugin]);

    const partsOf = ({ init: { skills, commands, agents } }: typeof byHand) =>
      Object.entries({ skills, commands, agents }).flatMap(([kind, names]) =>
        names.filter((it) => it.includes(":")).map((it) => `${kind} ${it}`),
      );
    expect(partsOf(byHand)).not.toEqual([]);
    expect(partsOf(through)).toEqual(partsOf(byHand));
  });
}

for (const source of ["./", "./shared"]) {
  test(`an entry that picks paths from ${source} lists the same parts`, async ({ rig }) => {
    const market = join(rig.root, "market");
    const plugins = [
      { name: "kit", source, strict: false, skills: ["./skills/picked"] },
      { name: "other", source, strict: false, skills: ["./skills/unpicked"] },
    ];
    const catalogue = JSON.stringify({ name: "shop", owner: { name: "Tests" }, plugins });
    writeFile(join(market, ".claude-plugin/marketplace.json"), catalogue);
    for (const path of [
      "skills/picked/SKILL",
      "skills/unpicked/SKILL",
      "commands/go",
      "agents/ann",
    ]) {
      writeFile(join(market, source, `${path}.md`), named(path.split("/")[1]));
    }
    const [byHand, through] = [await rig.machine(), await rig.machine()];
    await byHand.agent("claude", ["plugin", "marketplace", "add", market]);
    await byHand.agent("claude", ["plugin", "install", "kit@shop"]);
    await through.install(market, { flags: ["--entry", "kit"] });
    await through.plugseal("link", "claude");

    async function partsOn(machine: typeof byHand) {
      const { skills, commands, agents } = (await machine.claude()).init;
      return [skills, commands, agents].map((names) => names.filter((it) => it.includes(":")));
    }
    const expected = await partsOn(byHand);
    expect(expected.flat()).toEqual(expect.arrayContaining(["kit:picked", "kit:go", "kit:ann"]));
    expect(await partsOn(through)).toEqual(expected);
  });
}
