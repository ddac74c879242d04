import fs from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { readConfig, swapConfig } from "./file.ts";

const posix = test.skipIf(process.platform === "win32");

afterEach(() => vi.restoreAllMocks());

function config(content = "old") {
  const folder = writeFiles(scratchFolder(), { config: content });
  return { folder, path: join(folder, "config") };
}

function held() {
  throw Object.assign(new Error("held"), { code: "EPERM", syscall: "rename" });
}

test("creates, replaces and deletes a file, keeping its BOM", async () => {
  const folder = join(scratchFolder(), "new");
  const path = join(folder, "config");
  await swapConfig(path, undefined, "\ufeffone");
  expect(readConfig(path)).toBe("\ufeffone");
  await swapConfig(path, "\ufeffone", "");
  expect(readConfig(path)).toBe("");
  await swapConfig(path, "", undefined);
  expect(fs.readdirSync(folder)).toEqual([]);
});

posix.each([0o600, 0o666])("keeps the mode %d", async (mode) => {
  const { path } = config();
  fs.chmodSync(path, mode);
  await swapConfig(path, "old", "new");
  expect(fs.statSync(path).mode & 0o777).toBe(mode);
});

test.each([
  ["stale", "new"],
  [undefined, "new"],
  ["stale", undefined],
])("loses nothing when the file is no longer %j", async (expected, next) => {
  const { path } = config();
  await expect(swapConfig(path, expected, next)).rejects.toMatchObject({ code: "source-changed" });
  expect(readConfig(path)).toBe("old");
});

test("retries a rename that fails twice", async () => {
  const { path } = config();
  vi.spyOn(fs, "renameSync").mockImplementationOnce(held).mockImplementationOnce(held);
  await swapConfig(path, "old", "new");
  expect(readConfig(path)).toBe("new");
});

test("keeps the old file, and no debris, when a rename always fails", async () => {
  const { folder, path } = config();
  vi.spyOn(fs, "renameSync").mockImplementation(held);
  await expect(swapConfig(path, "old", "new")).rejects.toMatchObject({ code: "EPERM" });
  expect([readConfig(path), fs.readdirSync(folder)]).toEqual(["old", ["config"]]);
});

test("notices an edit made while it waits to retry", async () => {
  const { path } = config();
  vi.spyOn(fs, "renameSync").mockImplementationOnce(() => {
    fs.writeFileSync(path, "theirs");
    held();
  });
  await expect(swapConfig(path, "old", "new")).rejects.toMatchObject({ code: "source-changed" });
  expect(readConfig(path)).toBe("theirs");
});

posix("writes through a symbolic link only when allowed, and keeps the link", async () => {
  const { path } = config();
  const link = join(scratchFolder(), "link");
  fs.symlinkSync(path, link);
  await expect(swapConfig(link, "old", "new")).rejects.toMatchObject({ code: "unsafe-path" });
  expect(readConfig(path)).toBe("old");

  for (const next of ["new", undefined, "again"]) {
    await swapConfig(link, readConfig(link), next, { followLink: true });
    expect([readConfig(path), fs.readlinkSync(link)]).toEqual([next, path]);
  }
});

test("refuses a folder, another encoding and a file past the limit", () => {
  const { folder, path } = config(Buffer.from("{}", "utf16le"));
  expect(() => readConfig(folder)).toThrow("not a regular file");
  expect(() => readConfig(path)).toThrow("not UTF-8");
  fs.truncateSync(path, 16 * 1024 * 1024 + 1);
  expect(() => readConfig(path)).toThrow("16 MiB");
});
