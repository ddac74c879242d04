import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Progress } from "../../../../shared/discovery.ts";
import {
  fetchPackage,
  openSource,
  serveGitHub,
  skillFiles,
} from "../../../testing/github/vitest.ts";
import { type Files, snapshotOf } from "../../../testing/scratch.ts";
import { plugsealHome } from "../../base/home.ts";
import { openFromSource } from "../../formats/package.ts";
import type { Access } from "../source.ts";

function cached(shelf: string) {
  const folder = join(plugsealHome(), "cache", "github", shelf);
  return readdirSync(folder).map((name) => join(folder, name));
}

test.each([83, 1000])("a skill of %i files takes three calls of a quota of 60", async (size) => {
  const github = await serveGitHub();
  const files = skillFiles("", size);
  github.create("acme/kit", files);
  github.modes.quota = 60;

  expect((await fetchPackage("acme/kit")).snapshot.digest).toBe(snapshotOf(files as Files).digest);
  expect(github.modes.quota).toBe(57);
});

test("bytes, odd names and execute bits arrive as committed", async () => {
  const github = await serveGitHub();
  const files = {
    ...(skillFiles("") as Files),
    "a b/#1 100%+表.txt": "\ufeffone\r\ntwo\r\n",
    "%2e%2e/x": "dots",
    "image.bin": Uint8Array.of(0, 255, 13, 10),
    empty: "",
    "also-empty": "",
  };
  github.create("acme/kit", { ...files, "run.sh": { executable: "true\n" } });

  const { snapshot } = await fetchPackage("acme/kit");
  expect(snapshot.digest).toBe(snapshotOf({ ...files, "run.sh": "true\n" }).digest);
  expect(snapshot.files.get("run.sh")?.executable).toBe(true);
  expect(github.paths("api")).toHaveLength(3);
});

test("downloads four at once, and reports progress", async () => {
  const github = await serveGitHub();
  github.create("acme/kit", skillFiles("", 20));
  github.modes.delayMs = 100;
  const steps: Progress[] = [];

  await fetchPackage("acme/kit", { onProgress: (step) => steps.push(step) });
  expect(github.mostAtOnce()).toBe(4);
  expect(steps).toEqual([
    { step: "resolving" },
    { step: "listing" },
    ...Array.from({ length: 21 }, (_, done) => ({ step: "downloading", done, total: 20 })),
  ]);
});

test("reads that overlap share the four downloads", async () => {
  const github = await serveGitHub();
  github.create("acme/kit", { ...skillFiles("a", 8), ...skillFiles("b", 8) });
  const source = await openSource("acme/kit");
  github.modes.delayMs = 100;

  await Promise.all(["a", "b"].map((folder) => openFromSource(source, folder)));
  expect(github.mostAtOnce()).toBe(4);
});

test("a cancelled read ends without an answer, and the source can be read again", async () => {
  const github = await serveGitHub();
  github.create("acme/kit", skillFiles("", 20));
  const controller = new AbortController();
  const access: Access = { signal: controller.signal };
  const source = await openSource("acme/kit", access);
  github.modes.intercept = () => {
    controller.abort();
    return "hang";
  };
  await expect(openFromSource(source, "")).rejects.toMatchObject({ code: "cancelled" });
  expect(github.paths("raw").length).toBeLessThanOrEqual(4);

  github.modes.intercept = undefined;
  access.signal = undefined;
  expect((await openFromSource(source, "")).snapshot.files.size).toBe(20);
});

test("a file that the raw host alters comes from the API instead", async () => {
  const github = await serveGitHub();
  const files = skillFiles("", 3);
  github.create("acme/kit", files);
  github.modes.tamper = { containing: "Note 1", on: "raw" };

  expect((await fetchPackage("acme/kit")).snapshot.digest).toBe(snapshotOf(files as Files).digest);
  expect(github.paths("api")).toHaveLength(4);
});

test("a second mismatch is refused by name, and never stored", async () => {
  const github = await serveGitHub();
  github.create("acme/kit", skillFiles("", 3));
  github.modes.tamper = { containing: "Note 1", on: "both" };

  await expect(fetchPackage("acme/kit")).rejects.toMatchObject({
    code: "tampered",
    message: expect.stringContaining("notes/1.md"),
  });
  expect(cached("blobs").map((path) => readFileSync(path, "utf8").includes("Note 1"))).toEqual([
    false,
    false,
  ]);
});

test("a listing that understates a size is refused, and not kept", async () => {
  const github = await serveGitHub();
  github.create("acme/kit", skillFiles(""));
  github.modes.intercept = ({ path }, { body }: any) =>
    path.includes("/trees/")
      ? { status: 200, body: { ...body, tree: [{ ...body.tree[0], size: 1 }] } }
      : undefined;
  await expect(fetchPackage("acme/kit")).rejects.toMatchObject({ code: "tampered" });

  github.modes.intercept = undefined;
  expect((await fetchPackage("acme/kit")).extension.id).toBe("demo");
});

test("an LFS pointer is refused by name, and text about one is not", async () => {
  const github = await serveGitHub();
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 9\n`;
  github.create("acme/kit", {
    ...skillFiles("a"),
    "a/model.bin": pointer,
    ...skillFiles("b", 1, pointer),
  });

  await expect(fetchPackage("acme/kit/a")).rejects.toThrow("model.bin: It is a Git LFS pointer");
  expect((await fetchPackage("acme/kit/b")).extension.id).toBe("demo");
});

test("an update downloads only what changed", async () => {
  const github = await serveGitHub();
  const kit = github.create("acme/kit", skillFiles("", 10));
  await fetchPackage("acme/kit");
  github.requests.length = 0;
  await fetchPackage("acme/kit");
  expect([github.paths("api").length, github.paths("raw").length]).toEqual([2, 0]);

  const commit = kit.commit({ "notes/3.md": "New." });
  await fetchPackage("acme/kit");
  expect(github.paths("raw")).toEqual([`/acme/kit/${commit}/notes/3.md`]);
});

test.each<[string, (text: string) => string]>([
  ["edited", (text) => text.replace("SKILL", "SKULL").replace("Note", "Nope").replace("Do", "Go")],
  ["cut short", (text) => text.slice(0, 5)],
])("a cache that was %s is not believed", async (_what, damage) => {
  const github = await serveGitHub();
  github.create("acme/kit", skillFiles("", 3));
  const { snapshot } = await fetchPackage("acme/kit");
  for (const path of [...cached("blobs"), ...cached("trees")]) {
    writeFileSync(path, damage(readFileSync(path, "utf8")));
  }
  expect((await fetchPackage("acme/kit")).snapshot.digest).toBe(snapshot.digest);
  expect([github.paths("api").length, github.paths("raw").length]).toEqual([6, 6]);
});

test("a cache that cannot be written is no failure", async () => {
  const github = await serveGitHub();
  github.create("acme/kit", skillFiles("", 3));
  mkdirSync(plugsealHome());
  writeFileSync(join(plugsealHome(), "cache"), "in the way");
  expect((await fetchPackage("acme/kit")).snapshot.files.size).toBe(3);
});

test("a throttled raw host is left alone, and a retry resumes where the quota ended", async () => {
  const github = await serveGitHub();
  github.create("acme/kit", skillFiles("", 20));
  github.modes.intercept = ({ host }) =>
    host === "raw" ? { status: 429, body: "Slow down" } : undefined;
  github.modes.quota = 15;
  await expect(fetchPackage("acme/kit")).rejects.toMatchObject({ code: "rate-limited" });
  expect(github.paths("raw").length).toBeLessThanOrEqual(4);

  github.modes.quota = 10;
  expect((await fetchPackage("acme/kit")).snapshot.files.size).toBe(20);
});

test.each(["reset", { status: 200, body: "x".repeat(5_000_000) }] as const)(
  "the API stands in for a raw host that misbehaves (case %#)",
  async (outcome) => {
    const github = await serveGitHub();
    github.create("acme/kit", skillFiles("", 20));
    github.modes.intercept = ({ host }) => (host === "raw" ? outcome : undefined);
    expect((await fetchPackage("acme/kit")).snapshot.files.size).toBe(20);
    expect(github.paths("raw").length).toBeLessThanOrEqual(12);
  },
);
