import { join } from "node:path";
import { afterEach, assert, describe, expect, test, vi } from "vitest";
import { writeFiles } from "../../testing/scratch.ts";
import { openWindow } from "../../testing/window.ts";
import { refusal, scratchWorkspace, skillFolder, statuses } from "../../testing/workspace.ts";

const FIVE_MINUTES = 5 * 60 * 1000;

afterEach(() => vi.useRealTimers());

const newSession = (confirm) => openWindow(scratchWorkspace(), confirm);

async function preview(session, path: string) {
  const opened = await session.openDropped(path);
  assert(opened.type === "preview");
  return opened.preview;
}

describe("a preview token", () => {
  test("works once", async () => {
    const session = newSession();
    const { token } = await preview(session, skillFolder("tidy"));
    await session.call("importPreview", { token });
    const again = session.call("importPreview", { token, as: "twice" });
    expect((await refusal(again)).code).toBe("preview-expired");
  });

  test("lasts five minutes, and can then be reviewed again", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const session = newSession();
    const first = await preview(session, skillFolder("one"));
    vi.advanceTimersByTime(FIVE_MINUTES - 1);
    await session.call("importPreview", first);

    const second = await preview(session, skillFolder("two"));
    vi.advanceTimersByTime(FIVE_MINUTES);
    expect((await refusal(session.call("importPreview", second))).code).toBe("preview-expired");
    await session.call("importPreview", await session.call("previewAgain", second));
    expect(await statuses(session.workspace)).toEqual({ one: "disabled", two: "disabled" });
  });

  test("is worth nothing in another workspace", async () => {
    const shown = await preview(newSession(), skillFolder("tidy"));
    expect((await refusal(newSession().call("importPreview", shown))).code).toBe("preview-expired");
  });
});

test("a yes does not cover an edit made while the dialog was open", async () => {
  const session = newSession(async () => {
    writeFiles(join(session.workspace.root, ".codeagent/skills/tidy"), { late: "" });
    return true;
  });
  const { kind, id, digest } = await session.call(
    "importPreview",
    await preview(session, skillFolder("tidy")),
  );
  const enabling = session.call("enable", {
    extensions: [{ ref: { kind, id }, digest: digest!, boundaries: [] }],
  });
  expect((await refusal(enabling)).code).toBe("digest-mismatch");
  expect(await statuses(session.workspace)).toEqual({ tidy: "disabled" });
});
