import { readdirSync } from "node:fs";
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

test("the build holds its licences", ({ installation }) => {
  expect(readdirSync(installation.folder)).toEqual(
    expect.arrayContaining(["LICENSE.txt", "THIRD-PARTY-NOTICES.txt"]),
  );
});
