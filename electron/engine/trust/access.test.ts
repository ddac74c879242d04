import { describe, expect, test } from "vitest";
import { DEFAULT_ACCESS } from "../../../shared/access.ts";
import { hintText } from "../../../shared/hint.ts";
import { statedTogether } from "../../../shared/hook-access.ts";
import { approveFolder } from "../../testing/servers/connect.ts";
import { serverPlugin } from "../../testing/servers/plugins.ts";
import { refusal } from "../../testing/workspace.ts";
import { approveBoundary } from "../api/decisions/approve.ts";
import { checkOtherAccess } from "../api/doctor/confinement.ts";
import { reviewNamed } from "../api/review.ts";
import { commandFor } from "../runtime/confinement/approved-code.ts";
import { codeOf } from "./approved.ts";
import type { Answer } from "./boundaries.ts";

const OFFLINE = { ...DEFAULT_ACCESS, network: false };

async function pluginWithHooks() {
  const commands = ["a", "b", "c"].map((command) => ({ type: "command", command }));
  const hooks = { PreToolUse: [{ hooks: [...commands, { type: "prompt", prompt: "Safe?" }] }] };
  const files = { "hooks/hooks.json": JSON.stringify({ hooks }) };
  const { sealed } = await approveFolder(serverPlugin({ main: { command: "node" } }, files));
  const { workspace } = sealed;
  const boundaries = async (kind = "hook") =>
    (await reviewNamed(workspace, "kit")).review.boundaries.filter((each) => each.kind === kind);
  async function approve(index: number, terms: Partial<Answer> = {}) {
    const { id, hash } = (await boundaries())[index]!;
    await approveBoundary(workspace, "kit", { id, hash, ...terms });
  }
  return { boundaries, approve, sealed };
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

  test("from version 1 stay unconfined, and doctor gives the one step", async () => {
    const { sealed } = await pluginWithHooks();
    expect(checkOtherAccess(sealed)).toEqual([]);
    for (const approval of sealed.record.boundaries) {
      approval.access = undefined;
    }
    const given = { command: "sh", args: [], cwd: "/", env: {} };
    expect(commandFor(codeOf(sealed, "hook:PreToolUse-a"), given, "/")).toBe(given);
    expect(checkOtherAccess(sealed).map(({ hint }) => hintText(hint!))).toEqual([
      expect.stringMatching(/hook:PreToolUse-a --confined$/),
    ]);
  });
});
