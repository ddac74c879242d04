import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { ZipFile } from "yazl";
import { type Files, scratchFolder, snapshotOf } from "../../testing/scratch.ts";
import { refusal, skillText } from "../../testing/workspace.ts";
import { MIB } from "../base/snapshot/profile.ts";
import { openFromSource } from "../formats/package.ts";
import { openPath } from "./open.ts";

const SKILL = { "SKILL.md": skillText("tidy") };

async function zipOf(files: Files, modes: Record<string, number> = {}) {
  const zip = new ZipFile();
  for (const [path, content] of Object.entries(files)) {
    zip.addBuffer(Buffer.from(content), path, { mode: modes[path] ?? 0o100644 });
  }
  zip.end();
  const path = join(scratchFolder(), "download.zip");
  writeFileSync(path, await buffer(zip.outputStream));
  return path;
}

function patch(path: string, edit: (bytes: Buffer) => Buffer | string) {
  writeFileSync(path, edit(readFileSync(path)), "latin1");
  return path;
}

const open = async (path: string, strict = false) =>
  openFromSource(await openPath(path), "", { strict });
const DIRECTORY_ENTRY = Buffer.from("PK\x01\x02");

test("a wrapped download has the digest of its folder, with modes and names kept", async () => {
  const files = {
    "tidy-main/SKILL.md": SKILL["SKILL.md"],
    "tidy-main/说明.sh": "echo",
    "tidy-main/link": "/etc/passwd",
    "__MACOSX/tidy-main/._SKILL.md": "",
  };
  const modes = { "tidy-main/说明.sh": 0o100755, "tidy-main/link": 0o120777 };
  const { snapshot } = await open(await zipOf(files, modes));
  expect(snapshot.digest).toBe(snapshotOf({ ...SKILL, "说明.sh": "echo" }).digest);
  expect(snapshot.files.get("说明.sh")?.executable).toBe(true);
  expect(snapshot.leftOut).toEqual([{ path: "link", reason: "link" }]);
});

test("a .DS_Store beside the one folder does not hide it", async () => {
  const { snapshot } = await open(
    await zipOf({ ".DS_Store": "", "tidy/SKILL.md": SKILL["SKILL.md"] }),
  );
  expect(snapshot.digest).toBe(snapshotOf(SKILL).digest);
});

test.each([
  ["notes", "listed twice"],
  ["notes/b", "both a file and a folder"],
  ["Notes", "letter case"],
])("notes beside %s is refused as: %s", async (name, cause) => {
  const standIn = "#".repeat(name.length);
  const path = await zipOf({ ...SKILL, notes: "", [standIn]: "" });
  patch(path, (bytes) => bytes.toString("latin1").replaceAll(standIn, name));
  expect((await refusal(open(path))).message).toContain(cause);
});

test("a bomb is refused by its listing, and one that lies is stopped while unpacking", async () => {
  const path = await zipOf({ big: Buffer.alloc(9 * MIB), ...SKILL });
  expect((await refusal(open(path, true))).code).toBe("limit-exceeded");
  patch(path, (bytes) => {
    bytes.writeUInt32LE(10, bytes.indexOf(DIRECTORY_ENTRY) + 24);
    return bytes;
  });
  expect((await refusal(open(path, true))).message).toMatch(/too many bytes/);
});

test.each(["../up.md", "/abs.mdx", "..\\up.md", "C:/up.md", "SKILL.md"])(
  "an entry named %s is refused",
  async (name) => {
    const path = await zipOf({ ...SKILL, "12345678": "" });
    patch(path, (bytes) => bytes.toString("latin1").replaceAll("12345678", name));
    expect((await refusal(open(path))).code).toBe("unsafe-path");
  },
);

test("a cut or damaged archive is named as such", async () => {
  const cut = patch(await zipOf(SKILL), (bytes) => bytes.subarray(0, 60));
  expect((await refusal(open(cut))).code).toBe("invalid-archive");
  const damaged = patch(await zipOf(SKILL), (bytes) => {
    bytes.writeUInt32LE(1, bytes.indexOf(DIRECTORY_ENTRY) + 16);
    return bytes;
  });
  expect((await refusal(open(damaged))).message).toMatch(/SKILL.md is damaged/);
});
