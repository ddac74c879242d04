import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hintText } from "../../../../shared/hint.ts";
import { refusal, scratchWorkspace, statuses } from "../../../testing/workspace.ts";
import { openFromSource } from "../../formats/package.ts";
import { INSTALLATION_ROOT } from "../../installation.ts";
import { examine } from "../../review/examine.ts";
import { openBuiltIn, openBundled } from "../../sources/bundled.ts";
import { BUILT_IN, IMPORTABLE } from "../../sources/shelves.ts";
import { importPackage } from "../decisions/import.ts";
import { readCatalogue } from "./catalogue.ts";

const EVERYTHING = new Map([...BUILT_IN, ...IMPORTABLE]);

function openStrictly(id: string) {
  const source = BUILT_IN.has(id) ? openBuiltIn(id) : openBundled(id);
  return openFromSource(source, "", { strict: true });
}

function readShipped(path: string) {
  return readFileSync(join(INSTALLATION_ROOT, path), "utf8");
}

describe("the catalogue", () => {
  test("has fourteen built-in skills, each with three whole example prompts", async () => {
    const { builtIn } = await readCatalogue();
    expect(builtIn).toHaveLength(14);
    for (const { id, name, description, instructions, examples } of builtIn) {
      const file = readShipped(`${BUILT_IN.get(name)}/SKILL.md`);
      expect(id).toBe(`builtin:${name}`);
      expect(file).toBe(
        `---\nname: ${name}\ndescription: ${description}\n---\n\n${instructions}\n`,
      );
      // A prompt that was wrapped onto a second line would lose its end.
      expect(examples, id).toEqual(Array(3).fill(expect.stringMatching(/[.?]$/)));
    }
  });

  test("lists the bundled skills and plugins under their own names", async () => {
    const { bundled } = await readCatalogue();
    expect(bundled.map(({ kind, id, name }) => [kind, id, name])).toEqual([
      ["skill", "code-review", "code-review"],
      ["skill", "interface-review", "interface-review"],
      ["plugin", "delivery-helper", "Delivery Helper"],
      ["plugin", "development-productivity", "Development Productivity (开发协作工具箱)"],
      ["plugin", "office-productivity", "Office Productivity (办公文档工具箱)"],
      ["plugin", "data-reconciliation", "Data Reconciliation (数据对账工具箱)"],
      ["plugin", "release-review", "Release Review"],
    ]);
  });

  test("holds every shipped folder, and no id has two", () => {
    const below = (parent: string) =>
      readdirSync(join(INSTALLATION_ROOT, parent), { withFileTypes: true })
        .filter((entry) => entry.isDirectory())
        .map((entry) => `${parent}/${entry.name}`);
    const folders = ["builtin", "examples/skills", "examples/plugins"].flatMap(below);
    expect(folders.sort()).toEqual([...EVERYTHING.values()].sort());
  });

  test("is published with the package, and each entry is in the manual", () => {
    const { files } = JSON.parse(readShipped("package.json"));
    const manual = readShipped("docs/reference/sources.md");
    for (const folder of EVERYTHING.values()) {
      expect(files).toContain(folder.split("/")[0]);
      expect(manual).toContain(`(../../${folder}/`);
    }
  });
});

describe("what ships", () => {
  test.each([...EVERYTHING.keys()])("%s passes the strict profile", async (id) => {
    const opened = await openStrictly(id);
    expect(opened.extension).toMatchObject({ id, warnings: [], derived: [] });
    expect(opened.origin).toEqual({ type: "bundled", id });

    const { findings, boundaries } = examine(opened);
    const isReference = id === "release-review";
    expect(findings.map(({ code }) => code)).toEqual(isReference ? ["script"] : []);
    expect(boundaries.map(({ kind }) => kind)).toEqual(isReference ? ["mcp"] : []);
  });

  test.each(["development-productivity", "office-productivity", "data-reconciliation"])(
    "%s has commands, agents that only read and a view of them all",
    async (id) => {
      const { contributions, permissions } = (await openStrictly(id)).extension;
      const kinds = new Set(contributions.map(({ kind }) => kind));
      expect(kinds).toEqual(new Set(["command", "agent", "view"]));
      expect(permissions.map((permission) => permission.id)).toEqual(["workspace.read"]);

      const elements = contributions.flatMap((part) => (part.kind === "view" ? part.elements : []));
      for (const { kind, name } of contributions.filter((part) => part.kind !== "view")) {
        expect(elements).toContainEqual(expect.objectContaining({ [kind]: name }));
      }

      const manifest = readShipped(`${IMPORTABLE.get(id)}/plugin.json`);
      const named = [...manifest.matchAll(/Use the (\S+) skill/g)].map(([, skill]) => skill);
      expect(named).not.toEqual([]);
      expect([...EVERYTHING.keys()]).toEqual(expect.arrayContaining(named));
    },
  );
});

describe("opening by id", () => {
  test("imports a pack and a stand-alone skill, disabled", async () => {
    const workspace = scratchWorkspace();
    for (const id of ["office-productivity", "meeting-minutes"]) {
      await importPackage(workspace, await openFromSource(openBundled(id), ""));
    }
    expect(await statuses(workspace)).toEqual({
      "office-productivity": "disabled",
      "meeting-minutes": "disabled",
    });
  });

  test.each(["", "nothing", "constructor", "../skills/work-report", "work-report/"])(
    "refuses %j, and points to the list",
    async (id) => {
      for (const open of [openBundled, openBuiltIn]) {
        const refused = await refusal(Promise.resolve(id).then(open));
        expect(refused.code).toBe("not-found");
        expect(hintText(refused.hint)).toContain("plugseal browse");
      }
    },
  );
});
