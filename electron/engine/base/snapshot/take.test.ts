import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { packageFolder, scratchFolder, snapshotOf, writeFiles } from "../../../testing/scratch.ts";
import { IS_LINUX, IS_POSIX } from "../../../testing/systems.ts";
import { open, refusal, skillFolder } from "../../../testing/workspace.ts";
import { folderTree } from "../../sources/folder-tree.ts";
import { type ListedEntry, listedTree } from "../../sources/listed-tree.ts";
import { foldName, whyNotPortable } from "./portable-name.ts";
import { DEFAULT_PROFILE, KIB, MIB, STRICT_PROFILE } from "./profile.ts";
import { takeSnapshot } from "./take.ts";

const sha = (data: string) => createHash("sha256").update(data).digest("hex");
const take = (folder: string, profile = DEFAULT_PROFILE) =>
  takeSnapshot(folderTree(folder), profile);

function numbered(amount: number, name: (index: number) => string) {
  return Object.fromEntries(Array.from({ length: amount }, (_, index) => [name(index), ""]));
}

describe("the digest", () => {
  test("is the SHA-256 of the canonical JSON of paths and file hashes", async () => {
    const folder = packageFolder("p", { "b/c.txt": "two", "a.txt": "one", "10": "", "9": "" });
    const json = `{"10":"${sha("")}","9":"${sha("")}","a.txt":"${sha("one")}","b/c.txt":"${sha("two")}"}`;
    expect((await take(folder)).digest).toBe(sha(json));
  });

  test("covers files named like object properties", () => {
    for (const name of ["__proto__", "toJSON", "constructor"]) {
      const digest = snapshotOf(Object.fromEntries([[name, "x"]])).digest;
      expect(digest).toBe(sha(`{"${name}":"${sha("x")}"}`));
    }
  });

  test("ignores Unicode form and execute bits", async () => {
    const decomposed = await take(packageFolder("p", { "cafe\u0301.md": "x" }));
    expect(decomposed.digest).toBe(snapshotOf({ "caf\u00e9.md": "x" }, ["caf\u00e9.md"]).digest);
  });
});

describe.each([
  {
    profile: STRICT_PROFILE,
    files: 128,
    entries: 256,
    bytes: 8 * MIB,
    depth: 8,
    manifest: 64 * KIB,
  },
  {
    profile: DEFAULT_PROFILE,
    files: 5000,
    entries: 10_000,
    bytes: 100 * MIB,
    depth: 16,
    manifest: MIB,
  },
])("the $profile.name profile at and past its limits", (limits) => {
  async function expectRefusedUnread(folder: string, words: RegExp) {
    const tree = folderTree(folder);
    const read = vi.fn(tree.read);
    const refused = await refusal(takeSnapshot({ ...tree, read }, limits.profile));
    expect(refused.code).toBe("limit-exceeded");
    expect(refused.message).toMatch(words);
    expect(read).not.toHaveBeenCalled();
  }

  test("files", async () => {
    const folder = packageFolder("p", numbered(limits.files, String));
    expect((await take(folder, limits.profile)).files.size).toBe(limits.files);
    writeFiles(folder, { extra: "" });
    await expectRefusedUnread(folder, /files, the limit/);
  });

  test("entries", async () => {
    const folder = scratchFolder();
    for (let index = 0; index < limits.entries; index++) {
      mkdirSync(join(folder, String(index)));
    }
    await take(folder, limits.profile);
    mkdirSync(join(folder, "extra"));
    await expectRefusedUnread(folder, /entries/);
  });

  test("total size", async () => {
    const folder = packageFolder("p", { big: "", small: "x" });
    truncateSync(join(folder, "big"), limits.bytes - 1);
    expect((await take(folder, limits.profile)).files.get("big")?.bytes.length).toBe(
      limits.bytes - 1,
    );
    appendFileSync(join(folder, "small"), "x");
    await expectRefusedUnread(folder, /total size/);
    truncateSync(join(folder, "big"), 50_000 * MIB);
    await expectRefusedUnread(folder, /total size/);
  });

  test("depth", async () => {
    const folder = packageFolder("p", { [`${"d/".repeat(limits.depth)}file`]: "" });
    expect((await take(folder, limits.profile)).files.size).toBe(1);
    writeFiles(folder, { [`${"d/".repeat(limits.depth + 1)}file`]: "" });
    await expectRefusedUnread(folder, /depth/);
  });

  test("manifest", async () => {
    const strict = limits.profile === STRICT_PROFILE;
    const folder = packageFolder("p", { "SKILL.md": "Text.\n".padEnd(limits.manifest, "\n") });
    await open(folder, { strict });
    appendFileSync(join(folder, "SKILL.md"), "\n");
    expect((await refusal(open(folder, { strict }))).message).toMatch(
      /manifest SKILL.md is larger/,
    );
  });
});

describe("what is left out", () => {
  function oddFolder() {
    const secret = packageFolder("outside", { secret: "hunter2" });
    const folder = skillFolder("odd", {
      ".git/config": "",
      "sub/.git": "gitdir: elsewhere",
      "sub/node_modules/x.js": "",
      ".codeagent-source.json": "{}",
    });
    symlinkSync(join(secret, "secret"), join(folder, "file-link"));
    symlinkSync(secret, join(folder, "folder-link"));
    execFileSync("mkfifo", [join(folder, "pipe")]);
    return folder;
  }

  test.runIf(IS_POSIX)("is listed and never read", async () => {
    const { files, leftOut } = await take(oddFolder());
    expect([...files.keys()]).toEqual(["SKILL.md"]);
    expect(leftOut).toEqual([
      { path: ".codeagent-source.json", reason: "origin" },
      { path: ".git", reason: "git" },
      { path: "file-link", reason: "link" },
      { path: "folder-link", reason: "link" },
      { path: "pipe", reason: "special" },
      { path: "sub/.git", reason: "git" },
      { path: "sub/node_modules", reason: "dependencies" },
    ]);
  });

  test.runIf(IS_POSIX)(
    "under the strict profile, links and special files are refused by name",
    async () => {
      const { problems } = await refusal(take(oddFolder(), STRICT_PROFILE));
      expect(problems.map(({ file }) => file).sort()).toEqual(["file-link", "folder-link", "pipe"]);
    },
  );

  test("a manifest that is a link is refused, in folder and in file mode", async () => {
    const folder = scratchFolder();
    symlinkSync(join(skillFolder("real"), "SKILL.md"), join(folder, "SKILL.md"));
    for (const path of [folder, join(folder, "SKILL.md")]) {
      expect((await refusal(open(path))).message).toMatch(/symbolic link/);
    }
  });

  test("file mode takes the manifest alone", async () => {
    const { snapshot } = await open(join(skillFolder("one", { "run.sh": "" }), "SKILL.md"));
    expect([...snapshot.files.keys()]).toEqual(["SKILL.md"]);
  });
});

describe("paths", () => {
  test
    .runIf(IS_LINUX)
    .each([
      [["Notes.md", "notes.md"]],
      [["caf\u00e9", "cafe\u0301"]],
      [["Docs/a", "docs/b"]],
      [["CON"]],
      [["sub/nul.txt"]],
      [["end."]],
      [["a\\b"]],
      [["a:b"]],
      [["bell\u0007"]],
      [[".g\u200cit"]],
    ])("%j is refused by name", async (paths) => {
    const folder = packageFolder("p", Object.fromEntries(paths.map((path) => [path, ""])));
    const refused = await refusal(take(folder));
    expect(refused.code).toBe("unsafe-path");
    expect(paths.some((path) => path.startsWith(refused.problems[0]!.file))).toBe(true);
  });

  test.runIf(IS_LINUX)("a name that is not UTF-8 is refused", async () => {
    const folder = scratchFolder();
    writeFileSync(Buffer.concat([Buffer.from(`${folder}/a`), Buffer.of(0xff)]), "");
    expect((await refusal(take(folder))).message).toMatch(/not valid Unicode/);
  });

  test("emoji and any script are fine", () => {
    for (const name of ["说明.md", "🎉.txt", "con-tent.md", ".hidden", "a b"]) {
      expect(whyNotPortable(name)).toBeUndefined();
    }
  });

  test("whatever a listing holds, a snapshot's paths are distinct and stay inside", async () => {
    const part = fc.oneof(
      { weight: 6, arbitrary: fc.constantFrom("a", "A", "b", "c", "é", "e\u0301", "x.md") },
      { weight: 1, arbitrary: fc.constantFrom("..", ".", "CON", "a.", "a\\b", "C:", ".git") },
      { weight: 1, arbitrary: fc.string({ unit: "binary", minLength: 1, maxLength: 3 }) },
    );
    const path = fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
    let accepted = 0;
    const property = fc.asyncProperty(fc.array(path, { maxLength: 4 }), async (paths) => {
      const listed = paths.map(
        (each): ListedEntry => ({ path: each, type: "file", size: 0, executable: false }),
      );
      const tree = listedTree("p", listed, async (files) => files.map(() => new Uint8Array()));
      const snapshot = await takeSnapshot(tree, DEFAULT_PROFILE).catch((error) => {
        expect(error.code).toBe("unsafe-path");
      });
      const taken = [...(snapshot?.files.keys() ?? [])];
      accepted += taken.length;
      expect(new Set(taken.map(foldName)).size).toBe(taken.length);
      for (const each of taken) {
        expect(join("/root", each)).toBe(`/root/${each}`);
        expect(each).toBe(each.normalize("NFC"));
      }
    });
    await fc.assert(property, { seed: 20, numRuns: 500 });
    expect(accepted).toBeGreaterThan(100);
  });
});

test("a file that changes between listing and reading is refused", async () => {
  for (const change of [(path: string) => appendFileSync(path, "more"), truncateSync]) {
    const folder = packageFolder("p", { file: "text" });
    const tree = folderTree(folder);
    const listed = [...tree.entries("")];
    change(join(folder, "file"));
    expect((await refusal(tree.read(listed))).code).toBe("source-changed");
  }
});
