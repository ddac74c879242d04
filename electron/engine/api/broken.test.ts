import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../../testing/scratch.ts";
import { serverPlugin } from "../../testing/servers/plugins.ts";
import { install, scratchWorkspace, statuses } from "../../testing/workspace.ts";
import { brokenDiff, compareBroken } from "./broken.ts";

const MANIFEST = ".claude-plugin/plugin.json";

test("a manifest that is broken or gone is compared with the approved one", async () => {
  const workspace = scratchWorkspace();
  await install(workspace, serverPlugin({}, { ".gitattributes": "* text=auto\n" }));
  const folder = join(workspace.root, ".codeagent/plugins/kit");
  expect(await compareBroken(workspace, "kit")).toBeUndefined();

  writeFiles(folder, { [MANIFEST]: "<<<<<<< HEAD\n" });
  expect(await statuses(workspace)).toEqual({ kit: "invalid" });
  const broken = await compareBroken(workspace, "kit");
  expect(broken?.files).toEqual([{ path: MANIFEST, change: "modified" }]);
  expect(brokenDiff(broken!, MANIFEST)).toMatchObject({
    hunks: [[{ change: "removed" }, { change: "added", text: "<<<<<<< HEAD" }]],
  });

  rmSync(join(folder, ".claude-plugin"), { recursive: true });
  rmSync(join(folder, ".mcp.json"));
  expect((await compareBroken(workspace, "kit"))?.files).toEqual([
    { path: MANIFEST, change: "removed" },
    { path: ".mcp.json", change: "removed" },
  ]);
});
