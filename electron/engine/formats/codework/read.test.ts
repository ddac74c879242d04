import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { type Files, packageFolder } from "../../../testing/scratch.ts";
import { install, open, refusal, scratchWorkspace, statuses } from "../../../testing/workspace.ts";
import { newAccess } from "../../api/access.ts";
import { installFromLockfile } from "../../api/install-locked.ts";
import { writeLockfile } from "../../api/lock.ts";
import { INSTALLATION_ROOT } from "../../installation.ts";
import { openLocal } from "../../sources/local.ts";
import { scanSource } from "../scan.ts";

const PLUGIN = 'export default { id: "acme.tool.tidy", kind: "tool", setup() {} };\n';

function installed(folder: string, fields: object, code = ""): Files {
  const name = folder.split("node_modules/").at(-1);
  return {
    [`${folder}/package.json`]: JSON.stringify({ name, version: "1.0.0", ...fields }),
    [`${folder}/index.js`]: code,
  };
}

describe("a script", () => {
  it.each(["word-count", "house-style"])("reads the example %s as native code", async (id) => {
    const { extension } = await open(join(INSTALLATION_ROOT, "examples/codework", `${id}.ts`));
    expect(extension).toMatchObject({ id, format: "codework", omissions: [], contributions: [] });
    expect(extension.description).toMatch(/^Adds /);
    expect(extension.program).toMatchObject({ type: "module", entry: `${id}.ts` });
    expect(extension.boundaries.map((each) => each.id)).toEqual(["native-code"]);
  });

  it("is sealed with what it imports, and with nothing else", async () => {
    const project = packageFolder("project", {
      "plugins/tidy.ts": `import type { T } from "./types.ts";
        import { a } from "../lib/a.js";
        import pad from "pad/left";
        import { Effect } from "effect";
        import "node:fs";
        ${PLUGIN}`,
      "plugins/types.ts": "",
      "plugins/other.ts": "",
      "lib/a.ts": 'export const a = require("./data.json"); await import("./late");',
      "lib/data.json": "{}",
      "lib/late/index.mjs": "",
      ...installed("node_modules/pad", { dependencies: { space: "1" } }),
      ...installed("node_modules/space", { version: "1.2.3" }),
      ...installed("node_modules/unused", {}),
      ...installed("node_modules/effect", {}),
    });
    const { snapshot, extension } = await open(join(project, "plugins/tidy.ts"));
    expect([...snapshot.files.keys()]).toEqual([
      "lib/a.ts",
      "lib/data.json",
      "lib/late/index.mjs",
      "node_modules/pad/index.js",
      "node_modules/pad/package.json",
      "node_modules/space/index.js",
      "node_modules/space/package.json",
      "plugins/tidy.ts",
    ]);
    expect(extension).toMatchObject({ id: "tidy", omissions: [] });
    expect(extension.boundaries[0]?.details[1]).toContain("pad@1.0.0, space@1.2.3");

    const workspace = scratchWorkspace();
    await install(workspace, join(project, "plugins/tidy.ts"));
    expect(await statuses(workspace)).toEqual({ tidy: "enabled" });

    // Which of its files is loaded has to reach a clone, by the folder or by the lockfile.
    await writeLockfile(workspace);
    for (const committed of [".codeagent", "plugseal.lock.json"]) {
      const clone = scratchWorkspace();
      cpSync(join(workspace.root, committed), join(clone.root, committed), { recursive: true });
      if (committed !== ".codeagent") {
        await installFromLockfile(clone, newAccess());
      }
      expect(await statuses(clone)).toEqual({ tidy: "disabled" });
    }
  });

  it("keeps two versions apart, and follows a package manager's links", async () => {
    const store = "node_modules/.store/a/node_modules";
    const project = packageFolder("project", {
      "tidy.js": `import "a"; import "b"; ${PLUGIN}`,
      ...installed(`${store}/a`, { dependencies: { b: "2" } }),
      ...installed(`${store}/b`, { version: "2.0.0", dependencies: { a: "1" } }),
      ...installed("node_modules/b", {}),
    });
    symlinkSync(join(project, store, "a"), join(project, "node_modules/a"), "junction");
    const { extension } = await open(join(project, "tidy.js"));
    expect(extension.metadata).toEqual([
      { key: "node_modules/a/node_modules/b", value: "b@2.0.0" },
      { key: "node_modules/a", value: "a@1.0.0" },
      { key: "node_modules/b", value: "b@1.0.0" },
    ]);
  });

  it("names what cannot be sealed or is not supported", async () => {
    const project = packageFolder("project", {
      "tidy.js": `import "absent"; import "./gone.js"; import "./linked.js"; import "./notes.txt";
        import "https://example.test/x.js"; import "@codeworksh/harness/effect";
        await import(name);
        export default { id: "codework.tool.x", kind: "daemon" };`,
      "real.js": "",
      "notes.txt": "",
    });
    symlinkSync(join(project, "real.js"), join(project, "linked.js"));
    const { snapshot, extension } = await open(join(project, "tidy.js"));
    expect([...snapshot.files.keys()]).toEqual(["tidy.js"]);
    expect(extension.omissions.map(({ part }) => part)).toEqual([
      "import absent",
      "import ./gone.js",
      "import ./linked.js",
      "import ./notes.txt",
      "import https://example.test/x.js",
      "import @codeworksh/harness/effect",
      "import name",
      "daemon kind",
      "codework. id",
    ]);
  });
});

describe("a package's folder", () => {
  const scripts = { "a.js": PLUGIN, "b.js": PLUGIN, "index.ts": PLUGIN };
  const folderWith = (json: object) =>
    packageFolder("tidy", { ...scripts, "package.json": JSON.stringify(json) });

  it.each([
    [{ name: "t", exports: { ".": { import: "./a.js" } }, main: "b.js" }, "a.js"],
    [{ main: "./b" }, "b.js"],
    [{}, "index.ts"],
  ])("resolves %j to %s", async (json, entry) => {
    expect((await open(folderWith(json))).extension.program?.entry).toBe(entry);
  });

  it.each([
    [{ exports: "./a.js" }, "needs a name"],
    [{ name: "t", exports: "../a.js" }, "outside the package"],
    [{ name: "t", exports: "./dist/a.js" }, "./dist/a.js is missing"],
    [{ name: "t", exports: { "./a": "./a.js" } }, "exports nothing"],
  ])("refuses %j", async (json, cause) => {
    expect((await refusal(open(folderWith(json)))).message).toContain(cause);
  });

  it("is listed by a scan only where it says that it is a plugin", async () => {
    const root = packageFolder("repository", {
      ...installed("library", { main: "index.js" }),
      ...installed("by-sdk", { peerDependencies: { "@codeworksh/plugin": "*" } }),
      ...installed("by-keyword", { keywords: ["codework-plugin"] }),
    });
    mkdirSync(join(root, "empty"));
    const candidates = await scanSource(openLocal(root), false);
    expect(candidates.map(({ path, format }) => [path, format])).toEqual([
      ["by-keyword", "codework"],
      ["by-sdk", "codework"],
    ]);
  });
});
