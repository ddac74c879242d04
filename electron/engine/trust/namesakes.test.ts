import { expect, test } from "vitest";
import { cortexFolder } from "../../testing/cortex.ts";
import { notesPlugin } from "../../testing/delivery.ts";
import { writeFiles } from "../../testing/scratch.ts";
import { install, refusal, scratchWorkspace, skillFolder } from "../../testing/workspace.ts";
import { removeExtensions } from "../api/decisions/remove.ts";
import { disableExtensions } from "../api/disable.ts";
import { runChecks } from "../api/doctor/table.ts";
import { onNotice } from "../base/notices.ts";
import { personalWorkspace, type Workspace } from "../base/workspace.ts";
import { Served } from "../runtime/served.ts";
import { listExtensions } from "./list.ts";

const notices: string[] = [];
onNotice(({ message }) => notices.push(message));

async function inBoth(folder: string) {
  const project = scratchWorkspace();
  await install(personalWorkspace(), folder);
  const row = await install(project, folder);
  notices.length = 0;
  const edit = () => writeFiles(project.root, { [`${row.location}/new.md`]: "" });
  return { project, row, edit };
}

async function servers(workspace: Workspace) {
  const all = await new Served(workspace).all();
  return all.map(({ workspace }) => (workspace.personal ? "Personal" : "project"));
}

test("a project's Cortex plugin keeps Personal's out while it is changed or disabled", async () => {
  const { project, row, edit } = await inBoth(await cortexFolder());
  const running = new Served(project);
  expect((await running.require(row)).workspace.personal).toBe(false);
  for (const end of [edit, () => disableExtensions(project, ["tally"])]) {
    await end();
    expect(await servers(project)).toEqual([]);
    expect((await refusal(running.require(row))).code).toBe("approval-required");
    expect((await refusal(running.named("tally"))).code).toBe("approval-required");
  }
  expect(notices.join()).toContain("Personal's tally does not take its place here");
  expect(await servers(scratchWorkspace())).toEqual(["Personal"]);

  await removeExtensions(project, ["tally"]);
  expect(await servers(project)).toEqual(["Personal"]);
});

const TAKES_OVER = "is enabled, and serves this project in its place";

test.each([
  ["skill", () => skillFolder("tidy")],
  ["plugin", notesPlugin],
])("Personal's %s never takes over in silence", async (_kind, folder) => {
  for (const end of [disableExtensions, removeExtensions]) {
    const { project, row } = await inBoth(folder());
    await end(project, [row.id]);
    expect(await servers(project)).toEqual(["Personal"]);
    expect(notices.join()).toContain(TAKES_OVER);
    await removeExtensions(personalWorkspace(), [row.id]);
  }

  const { project, row, edit } = await inBoth(folder());
  expect((await listExtensions(project))[0].namesake).toBeUndefined();
  edit();
  expect((await listExtensions(project))[0].namesake).toContain(TAKES_OVER);
  expect(JSON.stringify(await runChecks(project))).toContain(TAKES_OVER);
  await new Served(project).named(row.id);
  expect(notices.join()).toContain(TAKES_OVER);
});
