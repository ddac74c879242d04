import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { cliJson } from "../support/packages.ts";
import { expect, test } from "../support/sandbox.ts";
import { furnish, rehearse, runWithFault } from "./changes.ts";
import { stateOf } from "./state.ts";

const KILLS_EACH = Number(process.env.KILLS_EACH ?? 4);

test("a move that is killed while it is followed is finished by the next run", {
  tag: "@slow",
}, async ({ sandbox }) => {
  test.slow();
  await furnish(sandbox);
  const moved = { ...sandbox, project: join(sandbox.root, "moved") };
  renameSync(sandbox.project, moved.project);
  sandbox.write(sandbox.project, {});
  const { before, after, calls, reset } = await rehearse(moved, ["list"], "kill");
  expect(after).not.toEqual(before);
  const stride = Math.ceil(calls / KILLS_EACH);
  for (let point = Math.ceil(stride / 2); point <= calls; point += stride) {
    reset();
    await runWithFault(moved, ["list"], { FAULT_AT: point });
    await cliJson(sandbox, "list", "-C", moved.project);
    expect(stateOf(moved), `killed at call ${point}`).toEqual(after);
    expect(readdirSync(join(sandbox.plugsealHome, "unfinished"))).toEqual([]);
  }
});
