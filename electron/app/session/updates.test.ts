import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { carriedOver } from "../../../shared/carry-over.ts";
import { approveBoundary } from "../../engine/api/decisions/approve.ts";
import { reviewNamed } from "../../engine/api/review.ts";
import { writeFiles } from "../../testing/scratch.ts";
import { serverPlugin } from "../../testing/servers/plugins.ts";
import { openWindow } from "../../testing/window.ts";
import { install, scratchWorkspace } from "../../testing/workspace.ts";
import { approvalText } from "../approval-text.ts";

const ref = { kind: "plugin", id: "kit" } as const;
const GUARD = "hook:PreToolUse-check";
const hooks = JSON.stringify({
  hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "./check.sh" }] }] },
});
const remote = (name: string) => ({ type: "http", url: `https://${name}.example.com/mcp` });
const SERVERS = { same: remote("same"), moved: remote("old"), never: remote("never") };

/** Everything but `mcp:never` is approved, and then the source gets a new version. */
async function outdated() {
  const workspace = scratchWorkspace();
  const source = serverPlugin(SERVERS, { "hooks/hooks.json": hooks, "check.sh": "exit 0\n" });
  await install(workspace, source);
  for (const { id, hash } of (await reviewNamed(workspace, "kit")).review.boundaries) {
    const terms = id === GUARD ? { failClosed: true, mayGrant: true } : {};
    if (id !== "mcp:never") {
      await approveBoundary(workspace, "kit", { id, hash, ...terms });
    }
  }
  const mcpServers = { ...SERVERS, moved: remote("new"), added: remote("added") };
  const edits = { ".mcp.json": JSON.stringify({ mcpServers }) };
  writeFiles(source, edits);
  const confirm = vi.fn(async (_question) => true);
  return { workspace, edits, confirm, session: openWindow(workspace, confirm) };
}

function pinsOf(review) {
  return carriedOver(review).map(({ boundary: { id, hash }, terms }) => ({ id, hash, ...terms }));
}

test("one yes keeps what was approved, on its terms, and names what stays off", async () => {
  const { session, confirm } = await outdated();
  const outcomes = await session.call("previewUpdates", { refs: [ref], from: { type: "origin" } });
  const { token, review } = outcomes[0].value;
  const update = { token, boundaries: pinsOf(review), replaceEdits: false };
  await session.call("applyUpdates", { updates: [update] });

  expect(confirm).toHaveBeenCalledOnce();
  const { detail } = approvalText(confirm.mock.calls[0][0]);
  expect(detail).toContain("may now do more:\n• The server moved\n\n");
  expect(detail).toContain("Stays off:\n• The server never\n• The server added\n\n");
  const { boundaries } = await session.call("review", ref);
  expect(Object.fromEntries(boundaries.map((each) => [each.id, each]))).toMatchObject({
    "mcp:same": { approved: true },
    "mcp:moved": { approved: true },
    "mcp:never": { approved: false },
    "mcp:added": { approved: false },
    [GUARD]: { approved: true, failClosed: true, mayGrant: true },
  });
});

test("what is unticked on a changed plugin is named, and is not offered the next time", async () => {
  const { workspace, edits, session, confirm } = await outdated();
  const folder = join(workspace.root, ".codeagent/plugins/kit");
  writeFiles(folder, edits);
  const review = await session.call("review", ref);
  const boundaries = pinsOf(review).filter(({ id }) => id === "mcp:moved");
  await session.call("enable", { extensions: [{ ref, digest: review.digest, boundaries }] });

  const { detail } = approvalText(confirm.mock.calls[0][0]);
  expect(detail).toContain("Stays off:\n• The server same\n");
  expect(detail).toMatch(/The hook that runs before a tool is used .*approved earlier still runs/);
  writeFiles(folder, { "notes.md": "More.\n" });
  const offered = pinsOf(await session.call("review", ref)).map(({ id }) => id);
  expect(offered).toEqual(["mcp:moved", GUARD]);
});
