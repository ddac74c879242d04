import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FuseV1Options, getCurrentFuseWire } from "@electron/fuses";
import { expect } from "../support/sandbox.ts";
import { test } from "./installation.ts";

// The program holds each fuse as a digit.
const ON = "1".charCodeAt(0);
const OFF = "0".charCodeAt(0);

test("the program's fuses are set", async ({ installation }) => {
  expect(await getCurrentFuseWire(installation.app[0])).toMatchObject({
    [FuseV1Options.RunAsNode]: ON,
    [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: OFF,
    [FuseV1Options.EnableNodeCliInspectArguments]: OFF,
    [FuseV1Options.OnlyLoadAppFromAsar]: ON,
    [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: ON,
    [FuseV1Options.GrantFileProtocolExtraPrivileges]: OFF,
  });
});

test("the archive holds the build, and no source", ({ installation }) => {
  // An archive opens with its index: the length at byte 12, and then JSON.
  const archive = readFileSync(join(installation.folder, "app.asar"));
  const { files } = JSON.parse(archive.toString("utf8", 16, 16 + archive.readUInt32LE(12)));
  const names = Object.keys(files).sort();
  expect(names).toEqual(["builtin", "dist", "examples", "node_modules", "package.json"]);
  expect(Object.keys(files.node_modules.files).sort()).toEqual(["@koromix", "keytar", "koffi"]);
});

test("the build holds its licences", ({ installation }) => {
  expect(readdirSync(installation.folder)).toEqual(
    expect.arrayContaining(["LICENSE.txt", "THIRD-PARTY-NOTICES.txt"]),
  );
});
