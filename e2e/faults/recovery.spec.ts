import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { cliJson, install, installedAt, skillText, statuses } from "../support/packages.ts";
import { expect, type Sandbox, test } from "../support/sandbox.ts";
import { rehearse, runWithFault } from "./changes.ts";
import { workspaceKey } from "./stored-state.ts";

const writeTidy = (sandbox: Sandbox, body?: string) =>
  sandbox.write("tidy", { "SKILL.md": skillText("tidy", "Helps.", body) });

/** Leaves the command killed at the first call after which `hasHappened` holds. */
async function killOnce(sandbox: Sandbox, args: string[], hasHappened: () => boolean) {
  const { calls, reset } = await rehearse(sandbox, args, "kill");
  let [early, late] = [0, calls];
  const killAt = (FAULT_AT: number) => {
    reset();
    return runWithFault(sandbox, args, { FAULT_AT });
  };
  while (late - early > 1) {
    const middle = (early + late) >> 1;
    await killAt(middle);
    [early, late] = hasHappened() ? [early, middle] : [middle, late];
  }
  await killAt(late);
  expect(readdirSync(join(sandbox.plugsealHome, "unfinished"))).toHaveLength(1);
}

test.beforeEach(({ sandbox }) => void mkdirSync(sandbox.plugsealHome));

test("an edit made after a crash is kept", async ({ sandbox }) => {
  const installed = join(installedAt(sandbox, "skill", "tidy"), "SKILL.md");
  await killOnce(sandbox, ["import", writeTidy(sandbox)], () => existsSync(installed));
  writeFileSync(installed, skillText("tidy", "Mine now."));

  expect(await statuses(sandbox)).toEqual({ tidy: "disabled" });
  expect(readFileSync(installed, "utf8")).toContain("Mine now.");
});

test("a removal waits for its project, and is taken back with a notice", async ({ sandbox }) => {
  const { project, root } = sandbox;
  const installed = installedAt(sandbox, "skill", "tidy");
  await install(sandbox, writeTidy(sandbox));
  await killOnce(sandbox, ["remove", "tidy", "-y"], () => !existsSync(installed));
  // As `git clean` does to an empty folder.
  rmSync(dirname(installed), { recursive: true });

  renameSync(project, join(root, "away"));
  const elsewhere = { ...sandbox, project: sandbox.write("other", {}) };
  const doctor = await runWithFault(elsewhere, ["doctor"], {});
  const prune = await runWithFault(elsewhere, ["prune", "--older-than", "0", "-y"], {});
  expect(JSON.stringify(doctor.json)).toContain("was cut off, and that folder is gone");
  expect(prune.json.trash).toEqual([]);
  // A new folder at the old path has no part in it.
  mkdirSync(project);
  expect(await cliJson(sandbox, "list", "-C", join(root, "away"))).toMatchObject({
    extensions: [{ id: "tidy", status: "enabled" }],
    notices: [{ code: "interrupted" }],
  });
});

test("a damaged ledger decides nothing about an update that was cut off", async ({ sandbox }) => {
  await install(sandbox, writeTidy(sandbox));
  const { digest } = await cliJson(sandbox, "review", writeTidy(sandbox, "Be thorough."));
  const own = join(sandbox.plugsealHome, "workspaces", workspaceKey(sandbox.project));
  const ledger = join(own, "ledger.json");
  const isCommitted = () => readFileSync(ledger, "utf8").includes(digest);
  await killOnce(sandbox, ["update", "tidy", "--accept", digest], isCommitted);
  const whole = readFileSync(ledger);

  writeFileSync(ledger, whole.subarray(0, 60));
  expect((await sandbox.cli("list")).stderr).toContain("cannot be settled");
  writeFileSync(ledger, whole);

  expect((await cliJson(sandbox, "list")).extensions).toMatchObject([
    { status: "enabled", digest },
  ]);
});

test("an adoption that is cut off leaves the agent its skill", { tag: "@slow" }, async ({
  sandbox,
}) => {
  const theirs = join(sandbox.write("project/.claude/skills", {}), "tidy");
  const source = writeTidy(sandbox);
  symlinkSync(source, theirs, "junction");
  const { digest } = await cliJson(sandbox, "review", source);
  const args = ["adopt", "tidy", "--accept", digest];
  const journal = join(sandbox.plugsealHome, "audit");
  const ledger = join(
    sandbox.plugsealHome,
    "workspaces",
    workspaceKey(sandbox.project),
    "ledger.json",
  );

  await killOnce(sandbox, args, () => existsSync(journal));
  expect(await statuses(sandbox)).toEqual({});
  expect(readlinkSync(theirs)).toBe(source);

  await killOnce(sandbox, args, () => existsSync(ledger));
  expect(await statuses(sandbox)).toEqual({ tidy: "enabled" });
  expect(readFileSync(join(theirs, "SKILL.md"), "utf8")).toBe(skillText("tidy"));
});
