import { join } from "node:path";
import { expect, test } from "vitest";
import { daloExample } from "../../../testing/dalo.ts";
import { open, scratchWorkspace, statuses } from "../../../testing/workspace.ts";
import { importPackage } from "../../api/decisions/import.ts";

test("the example is snapshot with its members, and imports", async () => {
  const opened = await open(join(daloExample(), "plugins/review-workflow"));
  expect([...opened.snapshot.files.keys()]).toEqual([
    "agents/reviewer/AGENT.md",
    "instructions/engineering-defaults.md",
    "plugins/review-workflow/PLUGIN.toml",
    "plugins/review-workflow/README.md",
    "plugins/review-workflow/tools/detect.mjs",
    "plugins/review-workflow/tools/rules.json",
    "skills/review/SKILL.md",
  ]);
  expect(opened.extension).toMatchObject({
    identity: "company:review-workflow",
    placement: { sourceId: "company", selected: "recommended" },
    requires: [{ id: "commit-style", identity: "company:commit-style", optional: false }],
    omissions: [],
    warnings: [],
  });
  expect(opened.extension.boundaries.map(({ id, requirement }) => [id, requirement])).toEqual([
    ["skill:review", "required"],
    ["agent:reviewer", "optional"],
    ["instruction:engineering-defaults", "recommended"],
    ["tool:detector", "required"],
    ["hook:check-shell", "required"],
  ]);
  const workspace = scratchWorkspace();
  await importPackage(workspace, opened);
  expect(await statuses(workspace)).toEqual({ "review-workflow": "disabled" });
});
