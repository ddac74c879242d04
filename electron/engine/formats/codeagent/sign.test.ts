import { createPublicKey, verify } from "node:crypto";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { hintWith } from "../../../testing/hints.ts";
import { MINIMAL, readPlugin, refusalOf } from "../../../testing/plugin.ts";
import { packageFolder, scratchFolder, snapshotOf, writeFiles } from "../../../testing/scratch.ts";
import { generateKey } from "../../base/keys/signing-key.ts";
import { pluginSignaturePayload } from "./payload.ts";
import { signPlugin } from "./sign.ts";

const PUBLISHED = JSON.stringify({ ...MINIMAL, publisher: { name: "Example" } });

function setUp(text, others = {}) {
  const files = { ...others, "plugin.json": text };
  const folder = packageFolder("notes", files);
  const key = generateKey(join(scratchFolder(), "key.pem"));
  const request = {
    folder,
    snapshot: snapshotOf(files),
    manifestPath: "plugin.json",
    keyPath: key.path,
  };
  return {
    folder,
    key,
    sign: (options = {}) => signPlugin({ ...request, ...options }),
    saved: () => readFileSync(join(folder, "plugin.json"), "utf8"),
  };
}

describe("signPlugin", () => {
  it("signs every file, until one byte flips", () => {
    const { key, sign, saved } = setUp(PUBLISHED, { "a.txt": "a" });
    const result = sign();
    const { signature, manifestDigest } = readPlugin(saved(), { "a.txt": "a" });
    expect(result).toEqual({ id: "notes", fingerprint: key.fingerprint, manifestDigest, files: 1 });
    expect(signature).toEqual({
      status: "valid",
      fingerprint: key.fingerprint,
      covers: "all-files",
    });
    expect(readPlugin(saved(), { "a.txt": "c" }).signature.status).toBe("invalid");
    expect(readPlugin(saved().replace("Notes", "Nodes"), { "a.txt": "a" }).signature.status).toBe(
      "invalid",
    );
  });

  it("makes a signature that node:crypto verifies", () => {
    const { key, sign, saved } = setUp(PUBLISHED);
    sign();
    const manifest = JSON.parse(saved());
    const value = Buffer.from(manifest.signature.value, "base64");
    expect(
      verify(
        null,
        pluginSignaturePayload(manifest),
        createPublicKey(readFileSync(key.path)),
        value,
      ),
    ).toBe(true);
  });

  it("signs again with other files, another key and another publisher", () => {
    const first = setUp(PUBLISHED, { "a.txt": "a" });
    first.sign();
    const second = setUp(first.saved(), { "b.txt": "b" });
    second.sign({ publisher: 'New "Owner"' });
    expect(readPlugin(second.saved(), { "b.txt": "b" })).toMatchObject({
      publisher: 'New "Owner"',
      signature: { status: "valid", fingerprint: second.key.fingerprint },
    });
  });

  it("keeps the author's bytes, BOM, tabs and CRLF", () => {
    const body =
      '\ufeff{\r\n\t"manifestVersion":1, "id": "notes",\r\n\r\n\t"name": "N\\u00f6tes", "version": "1", "description": "A.", "publisher": { "name": "B" }';
    const { sign, saved } = setUp(`${body}\r\n}\r\n`);
    sign();
    const start = `${body},\r\n\t"files": {},\r\n\t"signature": {\r\n\t\t"algorithm": "ed25519",\r\n`;
    expect(saved().slice(0, start.length)).toBe(start);
    expect(saved()).toMatch(/"\r\n\t}\r\n}\r\n$/);
  });

  it.each([
    ["no publisher", JSON.stringify(MINIMAL), "invalid-package", "--publisher"],
    ["a broken rule", PUBLISHED.replace('"1.0.0"', "1"), "invalid-package", "text"],
    ["another folder's id", PUBLISHED.replace('"notes"', '"other"'), "invalid-package", "Rename"],
    ["a trailing comma", PUBLISHED.replace(/}$/, ",}"), "invalid-package", "comma"],
    ["no fields", "{}", "invalid-package", "Add"],
    ["a foreign manifest", '{"name": "notes"}', "unsupported-format", "manifestVersion"],
    ["no room for a signature", PUBLISHED.padEnd(65_500), "limit-exceeded", "Shorten"],
  ])("writes nothing for %s", (_name, text, code, hint) => {
    const { sign, saved } = setUp(text);
    expect(refusalOf(sign)).toMatchObject({ code, hint: hintWith(hint) });
    expect(saved()).toBe(text);
  });

  it("keeps an edit made since the snapshot", () => {
    const { folder, sign, saved } = setUp(PUBLISHED);
    writeFiles(folder, { "plugin.json": "edited" });
    expect(refusalOf(sign).code).toBe("source-changed");
    expect(saved()).toBe("edited");
  });

  it("refuses a key in a left-out folder of the package, even through a link", () => {
    const { folder, key, sign } = setUp(PUBLISHED);
    writeFiles(folder, { "node_modules/key.pem": readFileSync(key.path) });
    const link = join(scratchFolder(), "link");
    symlinkSync(join(folder, "node_modules"), link, "junction");
    expect(refusalOf(() => sign({ keyPath: join(link, "key.pem") })).code).toBe("key-in-package");
  });

  it("refuses files that hold a private key, but not one that mentions the header", () => {
    const pem = readFileSync(generateKey(join(scratchFolder(), "other.pem")).path, "utf8");
    const { sign } = setUp(PUBLISHED, {
      "a.json": JSON.stringify({ pem }),
      "b.txt": pem,
      "c.js": `text.startsWith("${pem.split("\n")[0]}")`,
    });
    expect(refusalOf(sign)).toMatchObject({
      code: "key-in-package",
      problems: [{ file: "a.json" }, { file: "b.txt" }],
    });
  });
});
