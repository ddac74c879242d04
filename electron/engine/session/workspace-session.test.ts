import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { writeFiles } from "../../testing/scratch.ts";
import { refusal, scratchWorkspace, skillFolder, statuses } from "../../testing/workspace.ts";
import { WorkspaceSession } from "./workspace-session.ts";

const FIVE_MINUTES = 5 * 60 * 1000;

afterEach(() => vi.useRealTimers());

const newSession = (confirm = async () => true) =>
  new WorkspaceSession(scratchWorkspace(), confirm);

describe("a preview token", () => {
  test("works once", async () => {
    const session = newSession();
    const { token } = await session.preview(skillFolder("tidy"));
    await session.importPreview({ token });
    const again = session.importPreview({ token, as: "twice" });
    expect((await refusal(again)).code).toBe("preview-expired");
  });

  test("lasts five minutes, and can then be reviewed again", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const session = newSession();
    const first = await session.preview(skillFolder("one"));
    vi.advanceTimersByTime(FIVE_MINUTES - 1);
    await session.importPreview(first);

    const second = await session.preview(skillFolder("two"));
    vi.advanceTimersByTime(FIVE_MINUTES);
    expect((await refusal(session.importPreview(second))).code).toBe("preview-expired");
    await session.importPreview(await session.previewAgain(second));
    expect(await statuses(session.workspace)).toEqual({ one: "disabled", two: "disabled" });
  });

  test("is worth nothing in another workspace", async () => {
    const preview = await newSession().preview(skillFolder("tidy"));
    expect((await refusal(newSession().importPreview(preview))).code).toBe("preview-expired");
  });
});

test("a yes does not cover an edit made while the dialog was open", async () => {
  const session = newSession(async () => {
    writeFiles(join(session.workspace.root, ".codeagent/skills/tidy"), { late: "" });
    return true;
  });
  const { kind, id, digest } = await session.importPreview(
    await session.preview(skillFolder("tidy")),
  );
  const enabling = session.enable({ ref: { kind, id }, digest: digest!, boundaries: [] });
  expect((await refusal(enabling)).code).toBe("digest-mismatch");
  expect(await statuses(session.workspace)).toEqual({ tidy: "disabled" });
});
