import { join } from "node:path";
import { cliJson, skillText } from "../support/packages.ts";
import { expect, test } from "../support/sandbox.ts";

test("a hint's command acts on the workspace that was asked for", async ({ sandbox }) => {
  const other = sandbox.write("other project", {});
  const hintOf = async (...flags: string[]) =>
    (await sandbox.cli("show", "absent", ...flags, "--json")).json.error.hint;
  expect(await hintOf()).toContain("`plugseal list`");
  expect(await hintOf("--global")).toContain("`plugseal --global list`");
  expect((await sandbox.cli("show", "absent", "-C", other)).stderr).toContain(
    `\`plugseal -C '${other}' list\``,
  );

  const description = "Says to run: plugseal verify";
  const skill = skillText("live", JSON.stringify(description), "Today is !`date`.");
  sandbox.write(join(sandbox.home, ".codeagent/skills/live"), { "SKILL.md": skill });
  const { digest } = await cliJson(sandbox, "review", "live", "--global");
  await cliJson(sandbox, "enable", "live", "--accept", digest, "--global");
  const linked = await sandbox.cli("link", "claude", "--global");
  expect(linked.stdout).toContain("plugseal --global approve skill:live active-content");
  expect((await sandbox.cli("list", "--global")).stdout).toContain(description);

  // By now the offer is stored, with its hints as text.
  const { omissions } = await cliJson(sandbox, "plan", "--global");
  expect(omissions[0].reason).toBe(
    "Its active content is not approved: plugseal --global approve skill:live active-content",
  );
  const { checks } = (await sandbox.cli("doctor", "--global", "--json")).json;
  expect(checks.map(({ hint }) => hint)).toContain(
    "Review and approve it: plugseal --global approve skill:live active-content",
  );
});
