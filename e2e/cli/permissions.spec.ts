import { cliJson } from "../support/packages.ts";
import { expect, test } from "../support/sandbox.ts";

test("set, check, list, and approve a project's file", async ({ sandbox }) => {
  const { cli, project } = sandbox;
  const verdict = async (command: string) =>
    (await cliJson(sandbox, "permissions", "check", "bash", command)).verdict;
  await cliJson(sandbox, "permissions", "set", "bash", "allow", "--pattern", "git *");
  sandbox.write(project, {
    ".cortex/permissions.toml": 'allow = ["make"]\ndeny = ["git push *"]\n',
  });
  expect([await verdict("git log"), await verdict("git push"), await verdict("make")]).toEqual([
    "allow",
    "deny",
    "ask",
  ]);
  expect((await cli("permissions")).stdout).toMatch(
    /^1 allow, 0 ask and 1 deny[\s\S]*until approved/,
  );

  const [{ name, digest }] = (await cliJson(sandbox, "permissions")).files;
  expect((await cli("permissions", "approve", name)).code).toBe(1);
  await cliJson(sandbox, "permissions", "approve", name, "--accept", digest);
  expect(await verdict("make")).toBe("allow");
  await cliJson(sandbox, "permissions", "unset", "bash", "--pattern", "git *");
  expect(await verdict("git log")).toBe("ask");
  expect((await cli("permissions", "set", "bash", "sometimes")).code).toBe(2);
});
