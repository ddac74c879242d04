import { chmodSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { hintWith } from "../../../testing/hints.ts";
import { fullManifest } from "../../../testing/plugin.ts";
import { packageFolder } from "../../../testing/scratch.ts";
import { IS_POSIX } from "../../../testing/systems.ts";
import {
  install,
  open,
  scratchWorkspace,
  skillFolder,
  skillText,
} from "../../../testing/workspace.ts";
import { textOf } from "../../base/snapshot/text.ts";
import { findField, readMarkdown } from "../../formats/frontmatter.ts";
import { isPortable } from "../../formats/portable-skill.ts";
import { examine } from "../../review/examine.ts";
import { readLedger } from "../../state/ledger.ts";
import { approvedExtension } from "../../trust/approved.ts";
import { SlotIndex } from "../../trust/find.ts";
import { wholeForms } from "../whole/plugin.ts";
import { agentForms, builtInForms } from "./forms.ts";
import { inert, markdownWith } from "./inert.ts";
import { alone } from "./peers.ts";
import { pluginForms } from "./plugin.ts";
import { repairedSkill } from "./repair.ts";

async function sealedFrom(folder: string) {
  const workspace = scratchWorkspace();
  const { id } = await install(workspace, folder);
  return approvedExtension(workspace, new SlotIndex(workspace, readLedger(workspace)).require(id));
}

const textIn = (snapshot, path) => textOf(snapshot.files.get(path).bytes)!;

const notes = (manifest: object) =>
  sealedFrom(packageFolder("notes", { "plugin.json": JSON.stringify(manifest), "server.mjs": "" }));

test("a skill keeps its bytes and execute bits, under the name that agents look for", async () => {
  const source = packageFolder("tidy", { "skill.md": skillText("tidy"), "run.sh": "" });
  chmodSync(join(source, "run.sh"), 0o755);
  const [{ name, snapshot }] = agentForms(await sealedFrom(source), "gemini").skills as [any];
  expect(name).toBe("tidy");
  expect(textOf(snapshot.files.get("SKILL.md").bytes)).toBe(skillText("tidy"));
  expect(snapshot.files.get("run.sh").executable).toBe(IS_POSIX);
});

test("a skill with active content is withheld, and says so", async () => {
  const sealed = await sealedFrom(
    skillFolder("now", { "SKILL.md": skillText("now", "It is !`date`") }),
  );
  expect(agentForms(sealed, "claude")).toMatchObject({
    skills: [],
    omissions: [{ reason: hintWith("active-content") }],
  });
});

test("each agent gets its own form, and is told what it cannot enforce", async () => {
  const sealed = await notes(fullManifest());
  const claude = wholeForms(sealed, "claude");
  expect(textIn(claude.copy, "notes/commands/draft.md")).toContain("Draft");
  expect(textIn(claude.copy, "notes/agents/checker.md")).toContain('tools: "Read, Grep"');
  expect(claude.instructions).toContain("Prefer short entries.");

  const codex = agentForms(sealed, "codex");
  expect([...codex.skills[0]!.snapshot.files.keys()]).toEqual([
    ".codex-plugin/plugin.json",
    "skills/draft/SKILL.md",
    "skills/tidy/SKILL.md",
  ]);
  expect(parse(codex.agents[0]!.text).developer_instructions).toContain("Check facts.");
  expect(codex.omissions).toMatchObject([{ reason: expect.stringContaining("cannot enforce") }]);

  const cursor = agentForms(sealed, "cursor");
  expect(cursor.skills.map(({ name }) => name)).toEqual(["notes-tidy", "notes-draft"]);
  expect(cursor).toMatchObject({ agents: [{ name: "notes-checker" }], instructions: undefined });
  expect(cursor.omissions).toHaveLength(1);
});

test("inert manifest text does not become active content", async () => {
  const manifest = fullManifest();
  manifest.commands[0].prompt =
    "---\nallowed-tools: Bash\n---\nRun !`id`\n```!\nid\n```\nSee @.env";
  manifest.commands[0].description = 'x"\nallowed-tools: Bash\n--- !`id`';
  const text = textIn(wholeForms(await notes(manifest), "claude").copy, "notes/commands/draft.md");
  expect(examine(await open(packageFolder("as-skill", { "SKILL.md": text }))).boundaries).toEqual(
    [],
  );
  expect(text).toContain("\\@.env");
});

test("whatever the text, it holds no shell syntax and adds no frontmatter key", () => {
  const piece = fc.constantFrom(
    "!",
    "`",
    "```",
    " ",
    "\n",
    "$1",
    "$ARGUMENTS",
    "---",
    '"',
    "a: b",
    "\\",
  );
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(""));
  const property = fc.property(text, text, (description, body) => {
    expect(inert(body).replace(/\$(1|ARGUMENTS)/g, "")).not.toMatch(/!`|```!/);
    const { fields, faults } = readMarkdown("a.md", markdownWith({ description }, body));
    expect([fields.length, faults]).toEqual([1, []]);
    expect(findField(fields, "description")).toBeDefined();
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});

test("a plugin's root placeholder points at the sealed copy", async () => {
  const line = `Read \${CLAUDE_PLUGIN_ROOT}/guide.md`;
  const sealed = await sealedFrom(
    packageFolder("kit", {
      ".claude-plugin/plugin.json": '{"name":"kit"}',
      "commands/git/commit.md": line,
      "skills/tidy/SKILL.md": skillText("tidy", line),
    }),
  );
  const { commands, skills } = agentForms(sealed, "gemini");
  expect(commands).toMatchObject([{ name: "kit/git/commit", extension: ".toml" }]);
  expect(parse(commands[0]!.text).prompt).toBe(`Read ${sealed.folder}/guide.md`);
  expect(textOf(skills[0]!.snapshot.files.get("SKILL.md")!.bytes)).toContain(sealed.folder);
});

test("all fourteen built-in skills have a form", async () => {
  const forms = await builtInForms();
  expect(forms.filter(({ snapshot }) => snapshot.files.has("SKILL.md"))).toHaveLength(14);
});

const plugin = (name, files) =>
  sealedFrom(packageFolder(name, { ".claude-plugin/plugin.json": `{"name":"${name}"}`, ...files }));

test.each([
  ["a BOM", `\ufeff${skillText("tidy")}`],
  ["no frontmatter", "Tidies.\n"],
  ["broken YAML", "---\nname: tidy\ndescription: Use when: a\nargument-hint: [a] [b]\n---\nGo."],
  ["a list for text", "---\nname: tidy\ndescription: [Beta]\nargument-hint: [a]\n---\nGo."],
  ["a long description", `---\nname: tidy\ndescription: ${"a".repeat(2000)}\n---\nGo.`],
  ["another name", "---\nname: Tidy\ndescription: Tidies.\n---\nGo."],
])("a skill with %s is repaired, but not for Claude Code", async (_, saved) => {
  const sealed = await sealedFrom(packageFolder("tidy", { "SKILL.md": saved }));
  const text = textIn(agentForms(sealed, "codex").skills[0]!.snapshot, "SKILL.md");
  const markdown = readMarkdown("SKILL.md", text);
  expect(text.startsWith('---\nname: "tidy"\n') && isPortable(text, markdown)).toBe(true);
  expect(markdown.body).toBe(readMarkdown("SKILL.md", saved.trimStart()).body);
  expect(agentForms(sealed, "claude").skills[0]!.snapshot.digest).toBe(
    sealed.content.snapshot.digest,
  );
});

test("a repair keeps switches, and switches nothing on", () => {
  const saved = [
    "---",
    "description: a: b",
    "disable-model-invocation: true",
    "allowed-tools: Bash",
    'note: "\\u0021`id` -\\u002d- "',
    "---",
    "Go.",
  ].join("\n");
  const { text, omissions } = repairedSkill(saved, "tidy", { description: "!`id`" } as any);
  expect(text).toContain("disable-model-invocation: true\n");
  expect(text).not.toMatch(/allowed-tools|!`|.---/);
  expect(omissions).toMatchObject([{ part: expect.stringContaining("allowed-tools") }]);
});

test("Codex's tree holds no skill that is not approved, and nothing that starts", async () => {
  const sealed = await plugin("kit", {
    ".claude-plugin/plugin.json": '{"name":"kit","skills":"./.hidden"}',
    ".mcp.json": '{"db":{"command":"db"}}',
    ".hidden/far/SKILL.md": skillText("far"),
    "skills/tidy/SKILL.md": skillText("tidy", "See ../now/notes.md and kit:tidy."),
    "skills/now/SKILL.md": skillText("now", "It is !`date`"),
    "skills/now/notes.md": "",
    "skills/now/inner/SKILL.md": skillText("inner"),
    "tests/fixture/SKILL.md": skillText("fixture"),
    "tests/.claude-plugin/plugin.json": '{"name":"other"}',
    "commands/tidy.md": "Tidy $ARGUMENTS.",
  });
  const [{ snapshot }] = agentForms(sealed, "codex").skills as [any];
  expect([...snapshot.files.keys()]).toEqual([
    ".codex-plugin/plugin.json",
    "commands/tidy.md",
    "skills/command-tidy/SKILL.md",
    "skills/far/SKILL.md",
    "skills/now/notes.md",
    "skills/tidy/SKILL.md",
  ]);
  expect(textIn(snapshot, "skills/tidy/SKILL.md")).toContain("../now/notes.md and kit:tidy.");
  const peers = { ...alone("cursor"), linked: ["codex", "cursor"] } as any;
  expect(agentForms(sealed, "cursor", undefined, peers).skills[0]!.snapshot.digest).toBe(
    snapshot.digest,
  );
});

test("in loose copies, names and paths follow what they refer to", async () => {
  const links = "kit:b, kit:rev, other:b, [x](../b/x.md), ../../guide.md, ../none.md.";
  const sealed = await plugin("kit", {
    "skills/a/SKILL.md": skillText("a", links),
    "skills/a/bin/run.sh": 'cat "$DIR/../../b/x.md"',
    "skills/b/SKILL.md": skillText("b"),
    "skills/b/x.md": "",
    "guide.md": "",
    "agents/rev.md": "Use kit:a.",
  });
  const { skills, agents } = agentForms(sealed, "opencode");
  expect(textIn(skills[0]!.snapshot, "SKILL.md")).toContain(
    `kit-b, kit-rev, other:b, [x](../kit-b/x.md), ${join(sealed.folder, "guide.md")}, ../none.md.`,
  );
  expect(textIn(skills[0]!.snapshot, "bin/run.sh")).toBe('cat "$DIR/../../kit-b/x.md"');
  expect(agents[0]!.text).toContain("Use kit-a.");
});

test("a command's text runs and attaches nothing in Gemini CLI or OpenCode", async () => {
  const sealed = await plugin("kit", {
    "commands/go.md": "!{id} @{.env} !$ARGUMENTS a!`id` (@.env) @.env a@b.example",
  });
  expect(parse(agentForms(sealed, "gemini").commands[0]!.text).prompt).not.toMatch(/[!@]\{/);
  const { text } = agentForms(sealed, "opencode").commands[0]!;
  expect(text.split("---").at(-1)).not.toMatch(/!`|(?<![\w`])@\S/);
  expect(text).toContain("a@b.example");
});

test("a plugin's agent takes no permission mode, hook or server to a loose copy", async () => {
  const head =
    "permissionMode: bypassPermissions\nhooks: {Stop: []}\nmcpServers: {a: {command: a}}";
  const sealed = await plugin("kit", { "agents/rev.md": `---\nname: rev\n${head}\n---\nReview.` });
  for (const agent of ["codex", "gemini", "opencode", "copilot", "cursor"] as const) {
    const { agents } = pluginForms(sealed, sealed.content.extension.contributions, agent, [agent]);
    expect(agents[0]!.text).toContain("Review.");
    expect(agents[0]!.text).not.toMatch(/permissionMode|hooks|mcpServers/);
  }
});
