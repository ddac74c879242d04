import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cliJson, install, skillText } from "../support/packages.ts";
import { CLI, expect, type Sandbox, test } from "../support/sandbox.ts";
import { CHANGES, furnish, rehearse, runWithFault } from "./changes.ts";
import { stateOf } from "./state.ts";

for (const name of ["update", "remove"]) {
  test(`${name} loses nothing, at whichever write the disk fills`, { tag: "@slow" }, async ({
    sandbox,
  }) => {
    await furnish(sandbox);
    const args = await CHANGES[name]!(sandbox);
    const { before, after, calls, reset } = await rehearse(sandbox, args, "full-disk");
    for (let point = 1; point <= calls; point++) {
      reset();
      const { code, json } = await runWithFault(sandbox, args, {
        FAULT: "full-disk",
        FAULT_AT: point,
      });
      // Past the commit, the change stands and what could not follow it is a notice.
      expect(JSON.stringify(json.error ?? json.notices), `write ${point}`).toMatch(/disk is full/);

      if (code === 0) {
        expect(json.notices[0].hint).toContain("plugseal sync");
        await cliJson(sandbox, "sync");
      }
      await cliJson(sandbox, "list");

      expect(stateOf(sandbox), `write ${point}`).toEqual(code === 0 ? after : before);
    }
  });
}

/** Root may write anywhere, unless it gives that right up. */
function runUnprivileged({ project: cwd, env }: Sandbox, args: string[]) {
  const asUser = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
  const [program, ...rest] = [...asUser, process.execPath, CLI, ...args, "--json"];
  const { status, stdout } = spawnSync(program!, rest, { cwd, env, encoding: "utf8" });
  return { status, json: JSON.parse(stdout) };
}

test("a read-only folder is named, and can still be listed", async ({ sandbox }) => {
  test.skip(process.platform === "win32", "A folder's mode means nothing on Windows.");
  await furnish(sandbox);
  const args = await CHANGES.update!(sandbox);
  const home = sandbox.plugsealHome;
  const [own = ""] = readdirSync(join(home, "workspaces"));
  const before = stateOf(sandbox);
  for (const folder of [
    join(sandbox.project, ".codeagent", "skills"),
    join(home, "lock"),
    join(home, "workspaces", own),
  ]) {
    chmodSync(folder, 0o500);
    const { status, json } = runUnprivileged(sandbox, args);
    const listed = runUnprivileged(sandbox, ["list"]);
    chmodSync(folder, 0o700);

    expect(status).toBe(1);
    expect(json.error.message).toContain(`Permission was denied: ${folder}`);
    expect(json.error.hint).toContain("Check its permissions");
    expect(listed.json.extensions).toMatchObject([{ status: "enabled" }, { status: "enabled" }]);
    expect(stateOf(sandbox)).toEqual(before);
  }
});

test("a damaged sealed copy is reported, never delivered, and sealed again", async ({
  sandbox,
}) => {
  const digest = await install(sandbox, sandbox.write("tidy", { "SKILL.md": skillText("tidy") }));
  const sealed = join(sandbox.plugsealHome, "store", digest, "SKILL.md");
  const delivered = join(sandbox.project, ".claude/skills/tidy/SKILL.md");
  chmodSync(sealed, 0o600);
  writeFileSync(sealed, skillText("tidy", "Helps.", "Something else."));

  const linked = await sandbox.cli("link", "claude");
  const verified = await sandbox.cli("verify");

  expect(existsSync(delivered)).toBe(false);
  expect(linked.stdout + linked.stderr).toMatch(/sealed copy/);
  expect(verified.code).toBe(1);
  expect(verified.stdout + verified.stderr).toMatch(/sealed copy is damaged.*Enable it again/);

  await cliJson(sandbox, "enable", "tidy", "--accept", digest);
  expect(readFileSync(delivered, "utf8")).toBe(skillText("tidy"));
  await cliJson(sandbox, "verify");
});
