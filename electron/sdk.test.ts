import { describe, expect, it } from "vitest";
import * as sdk from "./sdk.ts";
import { fullManifest, MINIMAL, readPlugin, signWithNode } from "./testing/plugin.ts";

const { pluginSignaturePayload, validatePluginManifest } = sdk;

it("exports two functions", () => {
  expect(Object.keys(sdk).sort()).toEqual(["pluginSignaturePayload", "validatePluginManifest"]);
});

describe("validatePluginManifest", () => {
  it("agrees with the reader on an object, text and bytes", () => {
    const manifest = fullManifest();
    const { manifestDigest, contributions, signature } = readPlugin(manifest);
    const text = `\ufeff${JSON.stringify(manifest)}`;
    for (const input of [
      manifest,
      text,
      Buffer.from(text),
      new TextEncoder().encode(text).buffer,
    ]) {
      expect(validatePluginManifest(input)).toEqual({
        valid: true,
        manifest,
        manifestDigest,
        contributions,
        signature,
      });
    }
  });

  it("checks the directory only when it is given", () => {
    expect(validatePluginManifest(MINIMAL, { directoryName: "notes" }).valid).toBe(true);
    expect(validatePluginManifest(MINIMAL, { directoryName: "other" })).toMatchObject({
      valid: false,
      problems: [{ field: "id" }],
    });
  });

  it("gives the line of a problem in text", () => {
    const text = JSON.stringify({ ...MINIMAL, version: 1 }, null, 2);
    expect(validatePluginManifest(text).problems).toMatchObject([{ field: "version", line: 5 }]);
  });

  it("counts an invalid signature as invalid", () => {
    const { signed, fingerprint } = signWithNode(fullManifest());
    expect(validatePluginManifest(signed)).toMatchObject({
      valid: true,
      signature: { status: "valid", fingerprint },
    });
    expect(validatePluginManifest({ ...signed, name: "Other" })).toMatchObject({
      valid: false,
      problems: [{ field: "signature" }],
      signature: { status: "invalid" },
    });
  });

  it("measures the limit in bytes", () => {
    const { problems } = validatePluginManifest({ ...MINIMAL, instructions: "é".repeat(33_000) });
    expect(problems[0].message).toContain("64 KiB");
  });

  it("returns problems for any bad input", () => {
    const cycle = { ...MINIMAL };
    cycle.self = cycle;
    for (const input of [
      undefined,
      null,
      1,
      1n,
      "",
      "{",
      [],
      cycle,
      () => {},
      { name: "a" },
      { ...MINIMAL, name: "\ud800" },
    ]) {
      expect(validatePluginManifest(input)).toMatchObject({
        valid: false,
        problems: [{ file: "plugin.json" }],
      });
    }
  });
});

it("gives the canonical bytes without the signature, and leaves the manifest alone", () => {
  const manifest = Object.freeze({ ...MINIMAL, name: "Nötes", signature: { value: "a" } });
  expect(pluginSignaturePayload(manifest)).toEqual(
    Buffer.from(
      '{"description":"Drafts notes.","id":"notes","manifestVersion":1,"name":"Nötes","version":"1.0.0"}',
    ),
  );
});
