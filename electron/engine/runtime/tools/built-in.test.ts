import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { project } from "../../../testing/built-in-tools.ts";
import { refusal } from "../../../testing/workspace.ts";
import { builtInTool } from "./built-in.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import { replaceText } from "./replace-text.ts";

const onPosix = test.skipIf(process.platform === "win32");

test("schemas are closed, plain JSON", () => {
  for (const name of ["read", "ls", "find", "grep", "write", "edit", "bash"]) {
    const { inputSchema } = builtInTool(name);
    expect(inputSchema).toMatchObject({ type: "object", additionalProperties: false });
    expect(inputSchema).toStrictEqual(JSON.parse(JSON.stringify(inputSchema)));
  }
});

test.each([
  ["read", undefined, '"path" is missing'],
  ["read", [], "The input must be object"],
  ["read", { path: "a", file: "a" }, 'no field "file"'],
  ["read", { path: "a\0" }, '"path" holds a NUL'],
  ["read", { path: "a", offset: 0 }, '"offset" must be >= 1'],
  ["read", { path: "a", offset: 2 }, '"offset" is past the 1 line'],
  ["read", { path: "." }, '"path" is a folder'],
  ["ls", { path: "a" }, '"path" is not a folder'],
  ["find", { pattern: "../*" }, '"pattern" must stay below'],
  ["grep", { pattern: "(" }, '"pattern" cannot be used'],
  ["write", { path: "a", content: 1 }, '"content" must be string'],
  ["edit", { path: "a", oldText: "", newText: "" }, '"oldText" is empty'],
  ["edit", { path: "a", oldText: "b", newText: "" }, '"oldText" is not in the file'],
  ["edit", { path: "a", oldText: "aa", newText: "" }, '"oldText" is in the file 2 times'],
  ["bash", { command: "true", timeoutSeconds: 601 }, '"timeoutSeconds" must be <= 600'],
])("%s refuses %j", async (name, input, message) => {
  const refused = await project({ a: "aaa" }).refused(name, input);
  expect(refused.code).toBe("invalid-input");
  expect(refused.message).toContain(message);
});

onPosix("nothing waits on a FIFO", async () => {
  const { root, call, refused } = project();
  execFileSync("mkfifo", [join(root, "pipe"), join(root, ".git")]);
  const path = "pipe";
  expect((await refused("read", { path })).message).toContain("a pipe");
  expect((await refused("grep", { path, pattern: "a" })).message).toContain("a pipe");
  expect((await refused("write", { path, content: "" })).message).toContain("a pipe");
  expect(await call("grep", { pattern: "a" })).toBe("[No matching lines found.]");
});

describe("read", () => {
  test("gives a file with a BOM and CRLF like a clean one, whole or in parts", async () => {
    const { call } = project({ a: "\uFEFFone\r\ntwo\r\nthree\r\n", empty: "" });
    expect(await call("read", { path: "a" })).toBe("one\ntwo\nthree\n");
    expect(await call("read", { path: "a", offset: 2, limit: 1 })).toBe(
      'two\n\n[Lines 2 to 2 of 3. Continue with "offset": 3.]',
    );
    expect(await call("read", { path: "empty" })).toBe("[The file is empty.]");
  });

  test("names what it cannot read", async () => {
    const { refused } = project({ binary: Buffer.from([0xff, 0xfe, 0]) });
    expect((await refused("read", { path: "binary" })).message).toContain("not UTF-8");
    expect((await refused("read", { path: "gone" })).code).toBe("not-found");
    expect((await refused("read", { path: "binary/a" })).code).toBe("file-system");
  });

  test("a huge file is cut with a note, and never edited", async () => {
    const { root, call, refused } = project({ a: "語".repeat(MAX_FILE_BYTES / 2) });
    truncateSync(join(root, "a"), MAX_FILE_BYTES * 4);
    const text = await call("read", { path: "a" });
    expect(text.slice(50_000)).toBe(
      "\n\n[Only the first 16 MiB of this file can be read.]\n[Line 1 is cut after 50000 characters.]",
    );
    expect(await call("grep", { pattern: "x" })).toContain("Only the first 16 MiB of a");
    expect((await refused("edit", { path: "a", oldText: "語", newText: "" })).code).toBe(
      "limit-exceeded",
    );
  });
});

describe("searching", () => {
  const files = {
    "b.ts": "\uFEFFOne\r\ntwo\r\n",
    "src/a.ts": "one\n",
    "src/deep/c.md": "one\n",
    "node_modules/d/d.ts": "one\n",
  };

  test("ls marks folders and links, and says where it cuts", async () => {
    const { call, link } = project(files);
    link("a\nb", "src");
    expect(await call("ls", undefined)).toBe("a ↵ b@\nb.ts\nnode_modules/\nsrc/");
    expect(await call("ls", { path: "src", limit: 1 })).toMatch(/^a.ts\n\n\[Cut after 1 name\./);
  });

  test("find matches names anywhere, and paths from the folder", async () => {
    const { call } = project(files);
    expect(await call("find", { pattern: "*.ts", limit: 2 })).toBe("b.ts\nsrc/a.ts");
    expect(await call("find", { pattern: "./deep/*.{md,ts}", path: "src" })).toBe("src/deep/c.md");
    expect(await call("find", { pattern: "*", path: "node_modules" })).toBe("node_modules/d/d.ts");
    expect(await call("find", { pattern: "*", limit: 1 })).toContain("[Cut after 1 file.");
  });

  test("grep gives path, line and text", async () => {
    const { call } = project({ ...files, long: `${"-".repeat(900)}pin${"-".repeat(900)}` });
    expect(await call("grep", { pattern: "^one$", glob: "*.ts", ignoreCase: true })).toBe(
      "b.ts:1:One\nsrc/a.ts:1:one",
    );
    expect(await call("grep", { pattern: "^$", path: "b.ts" })).toBe("[No matching lines found.]");
    expect(await call("grep", { pattern: ".", path: "b.ts", limit: 1 })).toContain("[Cut after 1 ");
    expect(await call("grep", { pattern: "pin" })).toMatch(/^long:1:\[cut\] -{100}pin-+ \[cut\]$/);
  });

  test.each([
    ["find", { pattern: "*.md" }],
    ["grep", { pattern: "one" }],
  ])("%s leaves out what mayRead denies", async (name, input) => {
    const { root, prepare } = project({ "open.md": "one", "closed.md": "one" });
    const text = await prepare(name, input).run(
      undefined,
      (path) => path !== join(root, "closed.md"),
    );
    expect(text).toMatch(/^open.md.*\n\n\[Some files were left out by permission rules.\]$/);
  });

  test("a catastrophic pattern or glob is stopped, and other calls go on meanwhile", async () => {
    const { call, refused, prepare } = project({
      ["a".repeat(200)]: `${"a".repeat(100)}!`,
      b: "b",
    });
    const controller = new AbortController();
    const cancelled = refusal(prepare("grep", { pattern: "(a+)+$" }).run(controller.signal));
    const stuck = Promise.all([
      refused("grep", { pattern: "(a+)+$" }),
      refused("find", { pattern: `${"*a".repeat(20)}*b` }),
    ]);
    expect(await Promise.race([stuck, call("grep", { pattern: "b" })])).toBe("b:1:b");
    controller.abort();
    expect((await cancelled).code).toBe("cancelled");
    expect((await stuck).map(({ code }) => code)).toEqual(["timeout", "timeout"]);
  });
});

describe("changing", () => {
  onPosix("write and edit replace a file by rename, keeping its mode", async () => {
    const { root, call } = project({ a: "one" });
    const path = join(root, "a");
    chmodSync(path, 0o777);
    const { ino } = statSync(path);
    expect(await call("write", { path: "a", content: "é" })).toBe("Wrote 2 bytes to a.");
    expect(statSync(path).ino).not.toBe(ino);
    await call("edit", { path: "a", oldText: "é", newText: "$&" });
    expect(readFileSync(path, "utf8")).toBe("$&");
    expect(statSync(path).mode & 0o777).toBe(0o777);
    expect(readdirSync(root)).toEqual(["a"]);
  });

  test("edit keeps the BOM and each line's ending", async () => {
    const { root, call } = project({ a: "\uFEFFa\r\nb\r\nc\nd\ne" });
    await call("edit", { path: "a", oldText: "a\nb", newText: "1\n2\n3" });
    await call("edit", { path: "a", oldText: "c\r\nd", newText: "4\r\n5" });
    expect(readFileSync(join(root, "a"), "utf8")).toBe("\uFEFF1\r\n2\r\n3\r\n4\n5\ne");
  });

  test("edits sent together all land", async () => {
    const { call } = project({ a: "abc" });
    await Promise.all(
      [..."abc"].map((oldText) => call("edit", { path: "a", oldText, newText: "x" })),
    );
    expect(await call("read", { path: "a" })).toBe("xxx");
  });

  test("an edit that would pass the size limit changes nothing", async () => {
    const { call, refused } = project({ a: "a".repeat(10_000) });
    const input = { path: "a", oldText: "a", newText: "b".repeat(1_000_000), replaceAll: true };
    expect((await refused("edit", input)).code).toBe("limit-exceeded");
    expect(await call("read", { path: "a" })).toBe("a".repeat(10_000));
  });

  test("too many occurrences are refused", () => {
    const replacement = { oldText: "a", newText: "b", replaceAll: true };
    expect(() => replaceText("a".repeat(1_000_001), replacement)).toThrow("more than 1000000");
  });

  test("replacing all agrees with split and join, under either line ending", () => {
    const piece = (minLength) => fc.string({ unit: fc.constantFrom("a", "b", "\n"), minLength });
    const ending = fc.constantFrom("\n", "\r\n");
    const property = fc.property(
      piece(0),
      piece(1),
      piece(0),
      ending,
      (around, oldText, newText, end) => {
        const text = `${around}${oldText}${around}\n`;
        const result = replaceText(text.replaceAll("\n", end), {
          oldText,
          newText,
          replaceAll: true,
        });
        expect(result.text).toBe(text.split(oldText).join(newText).replaceAll("\n", end));
      },
    );
    fc.assert(property, { seed: 4, numRuns: 500 });
  });
});
