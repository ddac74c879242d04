import { describe, expect, it } from "vitest";
import { MINIMAL, readPlugin, signWithNode } from "../../../testing/plugin.ts";
import { sha256 } from "../../base/snapshot/hash.ts";

const manifest = { ...MINIMAL, publisher: { name: "Example" } };
const FILES = { "a.txt": "a", "docs/b.txt": "b" };
const files = { "a.txt": sha256("a"), "docs/b.txt": sha256("b") };

describe("a manifest signed with node:crypto", () => {
  it("covers only itself without a list of files", () => {
    const { signed, fingerprint } = signWithNode(manifest);
    expect(readPlugin(signed, FILES).signature).toEqual({
      status: "valid",
      fingerprint,
      covers: "manifest",
    });
  });

  it("covers all files with one", () => {
    const { signed, fingerprint } = signWithNode({ ...manifest, files });
    expect(readPlugin(signed, FILES).signature).toEqual({
      status: "valid",
      fingerprint,
      covers: "all-files",
    });
  });

  it("is invalid when a file differs, is missing or is extra", () => {
    const { signed, fingerprint } = signWithNode({ ...manifest, files });
    const { signature } = readPlugin(signed, { "a.txt": "A", constructor: "" });
    expect(signature).toMatchObject({ status: "invalid", fingerprint });
    expect(signature.problems.map(({ message }) => message).sort()).toEqual([
      expect.stringContaining('"a.txt" differs'),
      expect.stringContaining('"constructor" is in the package'),
      expect.stringContaining('"docs/b.txt" is listed'),
    ]);
  });

  it("is invalid when the manifest changes, or loses its list of files", () => {
    const { signed } = signWithNode({ ...manifest, files });
    expect(readPlugin({ ...signed, version: "1.0.1" }, FILES).signature.status).toBe("invalid");
    expect(readPlugin({ ...signed, files: undefined }, FILES).signature.status).toBe("invalid");
  });

  it("is invalid without a publisher", () => {
    expect(readPlugin(signWithNode(MINIMAL).signed).signature).toMatchObject({
      status: "invalid",
      problems: [{ field: "publisher" }],
    });
  });
});

describe("a malformed signature is invalid, never unsigned", () => {
  const { signed } = signWithNode(manifest);
  const good = signed.signature;

  it.each([
    ["null", null],
    ["text", good.value],
    ["empty", {}],
    ["another algorithm", { ...good, algorithm: "none" }],
    ["an extra field", { ...good, keyId: "a" }],
    ["no value", { ...good, value: undefined }],
    ["unpadded base64", { ...good, value: good.value.replaceAll("=", "") }],
    ["a short key", { ...good, publicKey: "AAAA" }],
    ["another key", { ...good, publicKey: signWithNode(manifest).signed.signature.publicKey }],
    ["all zeros", { ...good, publicKey: `${"A".repeat(43)}=`, value: `${"A".repeat(86)}==` }],
  ])("%s", (_name, signature) => {
    const result = readPlugin({ ...signed, signature }).signature;
    expect(result.status).toBe("invalid");
    expect(result.problems[0].field).toMatch(/^signature/);
  });
});

it("accepts an unsigned manifest whose files agree", () => {
  expect(readPlugin({ ...MINIMAL, files }, FILES).signature).toEqual({ status: "unsigned" });
});
