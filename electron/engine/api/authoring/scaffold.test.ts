import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { open, refusal } from "../../../testing/workspace.ts";
import { scaffold } from "./scaffold.ts";

const FORMATS = ["skill", "codeagent", "cortex"] as const;

test.each([
  [{ format: "skill" }, []],
  [{ format: "codeagent" }, []],
  [{ format: "cortex" }, []],
  [{ format: "cortex", advanced: true }, ["hook:tool_execute_before"]],
  [{ format: "cortex", typescript: true }, ["native-code"]],
  [
    { format: "cortex", typescript: true, advanced: true },
    ["hook:tool_execute_before", "native-code"],
  ],
] as const)("%o is valid and built, with no warning", async (request, boundaries) => {
  const parent = join(scratchFolder(), "not", "yet");
  const made = await scaffold(parent, { name: " Release Notes ", ...request });
  const { extension, snapshot } = await open(made.folder, { strict: true, inPlace: true });

  expect(readdirSync(parent)).toEqual(["release-notes"]);
  expect(extension).toMatchObject({ id: "release-notes", format: request.format, warnings: [] });
  expect(extension.boundaries.map(({ id }) => id).sort()).toEqual(boundaries);
  expect(snapshot.digest).toBe(made.digest);
  if (request.format === "cortex") {
    const source = readFileSync(join(made.folder, "src/index.ts"), "utf8");
    expect(source.includes("hook_tool_execute_before")).toBe("advanced" in request);
    expect(source).not.toContain("region");
  }
});

test.each(FORMATS)("what the author typed stays text in a %s package", async (format) => {
  const pieces = [
    '"',
    "'",
    '"""',
    "\\",
    "\n",
    "\r\n",
    "\n---\n",
    "\t",
    "#",
    ": ",
    "$&",
    "`",
    "名😀",
  ];
  const syntax = ["\n[[hooks]]\n", "\nallowed-tools: Bash\n", '", "mcp": "', "x".repeat(90), " "];
  const typed = fc
    .array(fc.constantFrom(...pieces, ...syntax), { maxLength: 8 })
    .map((parts) => `a${parts.join("")}z`);
  const property = fc.asyncProperty(typed, async (description) => {
    const author = format === "skill" ? undefined : 'A "B" \\ $& [c]';
    const name = 'It\'s "x" = 1';
    const { folder } = await scaffold(scratchFolder(), { format, name, description, author });
    const { extension } = await open(folder);
    expect(extension).toMatchObject({ id: "it-s-x-1", description, boundaries: [], warnings: [] });
    expect(extension.name).toBe(format === "skill" ? "it-s-x-1" : name);
  });
  await fc.assert(property, { seed: 6, numRuns: 20 });
});

test("a request that cannot be met leaves the folder as it was", async () => {
  const parent = writeFiles(scratchFolder(), { "taken/notes.txt": "Mine." });
  const refused = async (request) => (await refusal(scaffold(parent, request))).message;

  expect(await refused({ format: "skill", name: "Taken" })).toMatch(/already exists/);
  expect(await refused({ format: "cortex", name: "../up" })).toMatch(/cannot be a path/);
  expect(await refused({ format: "skill", name: " " })).toMatch(/needs a letter/);
  expect(await refused({ format: "cortex", name: "笔记" })).toMatch(/ASCII/);
  expect(await refused({ format: "skill", name: "a", advanced: true })).toMatch(/Only a Cortex/);
  const description = "x".repeat(60_000);
  expect(await refused({ format: "codeagent", name: "a", description })).toMatch(/description/);
  expect(readdirSync(parent, { recursive: true })).toEqual(["taken", join("taken", "notes.txt")]);
});
