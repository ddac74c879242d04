import { generateKeyPairSync } from "node:crypto";
import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { hintText } from "../../../../shared/hint.ts";
import { cortexFolder, cortexManifest } from "../../../testing/cortex.ts";
import { daloExample } from "../../../testing/dalo.ts";
import { git } from "../../../testing/delivery.ts";
import { packageFolder } from "../../../testing/scratch.ts";
import { open, refusal, skillFolder } from "../../../testing/workspace.ts";
import { openFromSource } from "../../formats/package.ts";
import { openPath } from "../../sources/open.ts";
import { packArchive } from "./pack.ts";

const LONG_PATH = `docs/${"名".repeat(60)}.md`;

async function digestIn(archive: string) {
  return (await openFromSource(await openPath(archive), "")).snapshot.digest;
}

test("the archive has the folder's digest, and the same bytes every time", async () => {
  const files = { [LONG_PATH]: "Long.", "@list": "", "node_modules/a/b.js": "", "target/c": "" };
  const folder = await cortexFolder({ files });
  const packed = await packArchive(folder);
  const first = readFileSync(packed.archive);

  expect(packed).toMatchObject({
    archive: join(dirname(folder), "tally-0.2.0.tar.gz"),
    digest: (await open(folder)).snapshot.digest,
    files: ["@list", LONG_PATH, "plugin.toml", "plugin.wasm"],
    leftOut: [{ path: "node_modules" }, { path: "target" }],
  });
  expect(await digestIn(packed.archive)).toBe(packed.digest);
  utimesSync(join(folder, "plugin.toml"), 1, 1);
  expect(readFileSync((await packArchive(folder)).archive)).toEqual(first);
});

test("a skill is packed too", async () => {
  const { archive, digest } = await packArchive(skillFolder("tidy"));
  expect(await digestIn(archive)).toBe(digest);
});

test("nothing is written for a package that should not ship, or into one", async () => {
  const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  const leaky = skillFolder("leaky", { "key.pem": key });
  const unbuilt = packageFolder("tally", { "plugin.toml": cortexManifest() });
  const tidy = skillFolder("tidy");

  expect((await refusal(packArchive(leaky))).code).toBe("key-in-package");
  expect((await refusal(packArchive(unbuilt))).message).toMatch(/not built yet/);
  expect((await refusal(packArchive(tidy, join(tidy, "a/b.tar.gz")))).message).toMatch(/inside/);
  expect((await refusal(packArchive(tidy, `${tidy}.md`))).message).toMatch(/must end in/);
  for (const folder of [leaky, unbuilt, tidy]) {
    expect(readdirSync(dirname(folder))).toHaveLength(1);
  }
  expect(existsSync(join(tidy, "a"))).toBe(false);
});

test("a .env is not published, nor a private-looking file that git ignores", async () => {
  const harmless = { "tokens.json": "{}", ".env.example": "KEY=", "built.js": "" };
  const files = { ...harmless, ".gitignore": "built.js\nsecrets.json\n" };
  const leaky = skillFolder("leaky", { ...files, "a/.env": "KEY=1", "secrets.json": "{}" });
  const tidy = skillFolder("tidy", files);
  git(dirname(leaky), "init");
  git(tidy, "init");

  const { problems } = await refusal(packArchive(leaky));
  expect(problems.map(({ file }) => file)).toEqual(["a/.env", "secrets.json"]);
  expect((await packArchive(tidy)).files).toEqual(expect.arrayContaining(Object.keys(harmless)));
});

test("a dalo plugin is sent to share its source", async () => {
  const { code, hint } = await refusal(packArchive(join(daloExample(), "plugins/commit-style")));
  expect(code).toBe("unsupported-format");
  expect(hintText(hint)).toContain("git or npm");
});
