import { createPublicKey, generateKeyPairSync } from "node:crypto";
import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { hintWith } from "../../../testing/hints.ts";
import { refusalOf } from "../../../testing/plugin.ts";
import { packageFolder, scratchFolder } from "../../../testing/scratch.ts";
import { sha256 } from "../snapshot/hash.ts";
import { generateKey, loadKey } from "./signing-key.ts";

describe("generateKey", () => {
  it("writes a private PKCS#8 file that loads again", () => {
    const path = join(scratchFolder(), "new", "key.pem");
    const key = generateKey(path);
    const raw = Buffer.from(
      createPublicKey(readFileSync(path)).export({ format: "jwk" }).x,
      "base64url",
    );
    expect(key).toEqual({ path, publicKey: raw.toString("base64"), fingerprint: sha256(raw) });
    expect(loadKey(path)).toMatchObject(key);
    if (process.platform !== "win32") {
      expect(statSync(path).mode & 0o777).toBe(0o600);
    }
  });

  it("never overwrites", () => {
    const path = join(packageFolder("keys", { "key.pem": "mine" }), "key.pem");
    expect(refusalOf(() => generateKey(path)).code).toBe("name-taken");
    expect(readFileSync(path, "utf8")).toBe("mine");
  });

  it.each(["plugin.json", "SKILL.md", "skill.MD"])("refuses a path below %s", (manifest) => {
    const folder = packageFolder("notes", { [manifest]: "", "lib/a": "" });
    const link = join(scratchFolder(), "link");
    symlinkSync(join(folder, "lib"), link, "junction");
    for (const path of [join(folder, "key.pem"), join(link, "new", "key.pem")]) {
      expect(refusalOf(() => generateKey(path)).code).toBe("key-in-package");
    }
    expect(readdirSync(folder, { recursive: true })).toHaveLength(3);
  });
});

describe("loadKey", () => {
  it("says how to get a key when there is none", () => {
    expect(refusalOf(() => loadKey(join(scratchFolder(), "key.pem")))).toMatchObject({
      code: "not-found",
      hint: hintWith("keygen"),
    });
  });

  it("refuses whatever is not a usable Ed25519 private key", () => {
    const pem = { type: "pkcs8", format: "pem" };
    const { privateKey, publicKey } = generateKeyPairSync("ed25519");
    const folder = packageFolder("keys", {
      empty: "",
      public: publicKey.export({ type: "spki", format: "pem" }),
      encrypted: privateKey.export({ ...pem, cipher: "aes-256-cbc", passphrase: "test" }),
      curve: generateKeyPairSync("x25519").privateKey.export(pem),
      "folder/file": "",
    });
    for (const name of readdirSync(folder)) {
      expect(refusalOf(() => loadKey(join(folder, name))).code).toBe("invalid-key");
    }
  });

  it("reads a key saved with a BOM and CRLF", () => {
    const key = generateKey(join(scratchFolder(), "key.pem"));
    const saved = `\ufeff${readFileSync(key.path, "utf8").replaceAll("\n", "\r\n")}`;
    const path = join(packageFolder("keys", { "key.pem": saved }), "key.pem");
    expect(loadKey(path).fingerprint).toBe(key.fingerprint);
  });
});
