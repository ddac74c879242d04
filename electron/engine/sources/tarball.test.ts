import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { create, Header, type HeaderData } from "tar";
import { expect, test } from "vitest";
import { cortexFiles } from "../../testing/cortex.ts";
import { type Files, packageFolder, scratchFolder, snapshotOf } from "../../testing/scratch.ts";
import { refusal, scratchWorkspace, skillText } from "../../testing/workspace.ts";
import { newAccess } from "../api/access.ts";
import { Origins } from "../api/updates/origins.ts";
import { MIB } from "../base/snapshot/profile.ts";
import { openFromSource } from "../formats/package.ts";
import { openPath } from "./open.ts";
import { tarballTree } from "./tarball.ts";

const SKILL = { "SKILL.md": skillText("tidy") };

function member(data: HeaderData, content: string | Uint8Array = "") {
  const body = Buffer.from(content);
  const header = Buffer.alloc(512);
  new Header({ type: "File", mode: 0o644, size: body.length, ...data }).encode(header);
  return Buffer.concat([header, body, Buffer.alloc(-body.length & 511)]);
}

function tarOf(files: Files, ...more: Buffer[]) {
  const members = Object.entries(files).map(([path, content]) => member({ path }, content));
  return Buffer.concat([...members, ...more, Buffer.alloc(1024)]);
}

function saved(bytes: Uint8Array) {
  const path = join(scratchFolder(), "download.tar.gz");
  writeFileSync(path, bytes);
  return path;
}

const open = async (path: string) => openFromSource(await openPath(path), "");
const openTar = (tar: Buffer) => open(saved(gzipSync(tar)));

test("flat or in one folder, a tarball has the digest of its folder, and can be read again", async () => {
  const files = { ...(await cortexFiles()), [`docs/${"说明".repeat(30)}.md`]: "A long name." };
  const folder = packageFolder("tally", files);
  const forms = { "flat.TGZ": [folder, "."], "tally.tar.gz": [join(folder, ".."), "tally"] };
  for (const [name, [cwd, top = ""]] of Object.entries(forms)) {
    const file = join(scratchFolder(), name);
    await create({ gzip: true, file, cwd }, [top]);
    const { snapshot, extension, origin } = await open(file);
    expect([extension.id, snapshot.digest]).toEqual(["tally", snapshotOf(files).digest]);
    expect(
      origin && (await new Origins(newAccess()).latest(scratchWorkspace(), origin)).snapshot.digest,
    ).toBe(snapshot.digest);
  }
});

test("bytes become a tree, with execute bits, whatever macOS put beside its folder", async () => {
  const fork = Buffer.from("0005160700020000", "hex");
  const files = { "._package": fork, "package/kept": "text" };
  const run = member({ path: "package/run", mode: 0o755 }, "echo");
  const tree = await tarballTree("a-1.0.0.tgz", Readable.from([gzipSync(tarOf(files, run))]));
  const entries = [...tree.entries("")];
  expect(entries).toMatchObject([
    { path: "kept", executable: false },
    { path: "run", executable: true },
  ]);
  expect((await tree.read(entries)).map(String)).toEqual(["text", "echo"]);
});

test.each<HeaderData>([
  { type: "SymbolicLink", linkpath: "plugin.toml" },
  { type: "Link", linkpath: "plugin.toml" },
  { type: "FIFO" },
  { type: "SparseFile" },
])("a $type refuses a Cortex plugin, and is left out of a skill", async (data) => {
  const odd = member({ path: "odd", ...data });
  const refused = await refusal(openTar(tarOf(await cortexFiles(), odd)));
  expect(refused).toMatchObject({ code: "unsafe-path", problems: [{ file: "odd" }] });
  const { snapshot } = await openTar(tarOf(SKILL, odd));
  expect([[...snapshot.files.keys()], snapshot.leftOut[0]?.path]).toEqual([["SKILL.md"], "odd"]);
});

test.each(["../up", "a/../../up", "/abs", "C:/up", "..\\up", "./SKILL.md", "SKILL.md/in"])(
  "an entry named %s is refused",
  async (path) => {
    expect((await refusal(openTar(tarOf(SKILL, member({ path }))))).code).toBe("unsafe-path");
  },
);

test("a cut, damaged or foreign archive is named as such", async () => {
  const tar = tarOf({ ...SKILL, notes: "x".repeat(2000) });
  const attempts = {
    "cut download": gzipSync(tar).subarray(0, 60),
    "cut file": gzipSync(tar.subarray(0, 2048)),
    "bad second header": gzipSync(Buffer.from(tar).fill("y", 1024, 1030)),
    "no tar": gzipSync("text"),
    "no gzip": tar,
    "compressed twice": gzipSync(gzipSync(tar)),
    empty: Buffer.alloc(0),
  };
  for (const [what, bytes] of Object.entries(attempts)) {
    expect((await refusal(open(saved(bytes)))).code, what).toBe("invalid-archive");
  }
});

test("more than the limit is refused, packed or unpacked", async () => {
  const bomb = saved(Buffer.concat(Array(4096).fill(gzipSync(Buffer.alloc(MIB)))));
  expect((await refusal(open(bomb))).message).toContain("more than 128 MiB");
  truncateSync(bomb, 129 * MIB);
  expect((await refusal(open(bomb))).message).toContain("more than 128 MiB");
});
