import { describe, expect, test } from "vitest";
import { snapshotOf } from "../../../testing/scratch.ts";
import { readSkill } from "./read.ts";

function read(text, options = {}) {
  const context = {
    manifestPath: "SKILL.md",
    folderName: "My Folder",
    mode: "folder",
    strict: false,
    inPlace: false,
    ...options,
  };
  return readSkill(snapshotOf({ [context.manifestPath]: text }), context);
}

const skill = (yaml, body = "Group by area.") => `---\n${yaml}\n---\n\n${body}\n`;
const CLEAN = skill("name: Tidy Notes\ndescription: Tidies notes.\nversion: 1.10\nlicense: MIT");

describe("default profile", () => {
  test("gives one skill that names its file", () => {
    expect(read(CLEAN, { manifestPath: "skill.md" })).toEqual({
      kind: "skill",
      id: "tidy-notes",
      format: "skill",
      name: "Tidy Notes",
      description: "Tidies notes.",
      derived: [],
      version: "1.10",
      manifestPath: "skill.md",
      metadata: [
        { key: "version", value: "1.10" },
        { key: "license", value: "MIT" },
      ],
      signature: { status: "unsigned" },
      permissions: [],
      contributions: [
        {
          kind: "skill",
          name: "Tidy Notes",
          description: "Tidies notes.",
          file: "skill.md",
          instructions: "Group by area.",
          tools: [],
        },
      ],
      boundaries: [],
      omissions: [],
      warnings: [],
    });
  });

  test("a BOM and CRLF change nothing", () => {
    expect(read(`\ufeff${CLEAN.replaceAll("\n", "\r\n")}`)).toEqual(read(CLEAN));
  });

  test("imports invalid YAML with its values intact, and warns", () => {
    const extension = read(skill("description: Use when: asked\nargument-hint: [a] [b]"));
    expect(extension.description).toBe("Use when: asked");
    expect(extension.metadata).toEqual([{ key: "argument-hint", value: "[a] [b]" }]);
    expect(extension.warnings.map(({ line }) => line)).toEqual([2, 3]);
  });

  test.each([
    "# Title\n\n---\n\nFirst\nline.\n\nSecond.",
    "Title\n=====\n<!-- a\n\nnote -->\n```\ncode\n```\nFirst line.\n## Next",
  ])("derives what %j lacks", (text) => {
    expect(read(text)).toMatchObject({
      id: "my-folder",
      name: "My Folder",
      description: "First line.",
      derived: ["name", "description"],
    });
  });

  test("a list as the name gives way to the folder", () => {
    expect(read(skill("name: [a, b]\ndescription: c"))).toMatchObject({
      name: "My Folder",
      derived: ["name"],
      warnings: [{ field: "name" }],
    });
  });

  test("names in other scripts, or that look like paths, give distinct and safe ids", () => {
    const ids = ["代码审查", "会议纪要", "../a/b"].map((name) => read(skill(`name: ${name}`)).id);
    expect(ids).toEqual(["代码审查", "会议纪要", "a-b"]);
  });

  test.each([
    ["Description: Tidies.", "Tidies.", /capital/],
    ["description: Fixes bug #12 fast", "Fixes bug", /comment/],
    ["description: [Beta]", "[Beta]", /list or a map/],
  ])("warns that agents may misread %j", (yaml, description, message) => {
    expect(read(skill(yaml))).toMatchObject({
      description,
      warnings: [{ line: 2, message: expect.stringMatching(message) }],
    });
  });

  test("known permissions and tools are declared, worst first; nothing else is", () => {
    const ids = (yaml) => read(skill(yaml)).permissions.map(({ id }) => id);
    expect(ids("permissions: [workspace.read, network]\ntools: Read, Bash(ls:*), Fly")).toEqual([
      "shell.execute",
      "workspace.read",
    ]);
    expect(ids("allowed-tools: Bash\nmetadata:\n  tools: bash")).toEqual([]);
  });

  test("refuses a file that is empty or not UTF-8", () => {
    expect(() => read(" \n")).toThrow(/empty/);
    expect(() => read(Buffer.from(CLEAN, "utf16le"))).toThrow(/not UTF-8/);
  });
});

describe("file mode", () => {
  test.each(["See [it](forms.md).", "Run `scripts/fill.py`.", "Use {baseDir}/x."])(
    "warns about %j without quoting it",
    (line) => {
      const text = skill("name: a", `Start.\n${line}`);
      const { warnings } = read(text, { mode: "file" });
      expect(warnings).toMatchObject([{ line: 6, fix: expect.stringContaining("Import folder") }]);
      expect(JSON.stringify(warnings)).not.toMatch(/forms|fill|baseDir/);
      expect(read(text).warnings).toEqual([]);
    },
  );

  test("links to the web and to headings are no files", () => {
    const body = "[a](https://example.com/scripts/a.py) [b](#usage) [c](mailto:a@example.com)";
    expect(read(skill("name: a", body), { mode: "file" }).warnings).toEqual([]);
  });
});

describe("strict profile", () => {
  test("accepts plain Markdown, and the eight flat keys", () => {
    const yaml = [
      "manifestVersion: 1\nname: a\ndescription: b\nlicense: MIT\ncompatibility: any",
      "tools: [read]\npermissions:\n  - workspace.read\nallowed-tools: Read",
    ].join("\n");
    expect(read(skill(yaml), { strict: true }).name).toBe("a");
    expect(read("Just text.", { strict: true }).description).toBe("Just text.");
  });

  test("refuses everything else by name, all at once, quoting no value", () => {
    const yaml = [
      "Name: hush",
      "description: hush: hush",
      "hooks: hush",
      "manifestVersion: 2",
      "license: [hush]",
      "tools: [{ hush: hush }]",
      "tools: read",
    ];
    let refusal: unknown;
    try {
      read(skill(yaml.join("\n"), "hush"), { strict: true });
    } catch (error) {
      refusal = error.toFailure();
    }
    expect(refusal).toMatchObject({
      code: "invalid-package",
      problems: yaml.map((text, index) => ({ field: text.split(":")[0], line: index + 2 })),
    });
    expect(JSON.stringify(refusal)).not.toContain("hush");
  });
});
