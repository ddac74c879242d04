import { expect, test } from "vitest";
import { packageFolder } from "../../testing/scratch.ts";
import {
  install,
  installPackage,
  open,
  scratchWorkspace,
  skillFolder,
  skillText,
} from "../../testing/workspace.ts";
import { examine } from "../review/examine.ts";
import { listInstalled } from "./list.ts";
import { transact } from "./transact.ts";

const ACTIVE = { "SKILL.md": skillText("active", "!`date`") };
const HOOKS = { hooks: { SessionStart: [{ hooks: [{ type: "command", command: "date" }] }] } };
const KIT = {
  ".claude-plugin/plugin.json": JSON.stringify({ name: "kit" }),
  "hooks/hooks.json": JSON.stringify(HOOKS),
};

async function partsOff(workspace) {
  const { listed } = await listInstalled(workspace, undefined, []);
  return Object.fromEntries(listed.map((row) => [row.id, row.partsOff ?? {}]));
}

test("a list counts the parts that are off, until they are approved", async () => {
  const workspace = scratchWorkspace();
  await install(workspace, skillFolder("plain"));
  await install(workspace, skillFolder("active", ACTIVE));
  const opened = await open(packageFolder("kit", KIT));
  const { boundaries } = examine(opened);
  const consent = { digest: opened.snapshot.digest, boundaries, publishers: [] };
  await installPackage(workspace, opened, consent);
  expect(await partsOff(workspace)).toEqual({
    plain: {},
    active: { "active-content": 1 },
    kit: {},
  });
});

test("a plugin whose approval names no parts is read", async () => {
  const workspace = scratchWorkspace();
  await install(workspace, packageFolder("kit", KIT));
  await transact(workspace, async ({ ledger }) => {
    for (const { approval } of ledger.records.values()) {
      delete approval.parts;
    }
  });
  expect(await partsOff(workspace)).toEqual({ kit: { hook: 1 } });
});
