import { describe, expect, test } from "vitest";
import { DEFAULT_ACCESS } from "../../../shared/access.ts";
import { statedTogether } from "../../../shared/hook-access.ts";
import { approveFolder } from "../../testing/servers/connect.ts";
import { serverPlugin } from "../../testing/servers/plugins.ts";
import { refusal } from "../../testing/workspace.ts";
import { approveBoundary } from "../api/decisions/approve.ts";
import { reviewNamed } from "../api/review.ts";
import type { Answer } from "./boundaries.ts";

const OFFLINE = { ...DEFAULT_ACCESS, network: false };

async function pluginWithHooks() {
  const commands = ["a", "b", "c"].map((command) => ({ type: "command", command }));
  const hooks = { PreToolUse: [{ hooks: [...commands, { type: "prompt", prompt: "Safe?" }] }] };
  const files = { "hooks/hooks.json": JSON.stringify({ hooks }) };
  const { workspace } = (await approveFolder(serverPlugin({ main: { command: "node" } }, files)))
    .sealed;
  const boundaries = async (kind = "hook") =>
    (await reviewNamed(workspace, "kit")).review.boundaries.filter((each) => each.kind === kind);
  async function approve(index: number, terms: Partial<Answer> = {}) {
    const { id, hash } = (await boundaries())[index]!;
    await approveBoundary(workspace, "kit", { id, hash, ...terms });
  }
  return { boundaries, approve };
}

describe.runIf(process.platform === "linux")("a plugin's command hooks", () => {
  test("have one access, which one step changes, and keep their terms", async () => {
    const { boundaries, approve } = await pluginWithHooks();
    expect(statedTogether(await boundaries())).toHaveLength(3);
    await approve(0, { failClosed: true });
    await approve(1, { mayGrant: true });
    await approve(0, { access: OFFLINE });
    expect(await boundaries()).toMatchObject([
      { approved: true, failClosed: true, confinement: { access: OFFLINE } },
      { approved: true, mayGrant: true, confinement: { access: OFFLINE } },
      { approved: true, confinement: { access: OFFLINE } },
      { approved: true, confinement: undefined },
    ]);
    expect(await boundaries("mcp")).toMatchObject([{ confinement: { access: DEFAULT_ACCESS } }]);
    expect((await refusal(approve(3, { access: OFFLINE }))).code).toBe("usage");
  });
});
