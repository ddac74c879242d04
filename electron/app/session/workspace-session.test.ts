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

async function take(session, preview) {
  return (await session.call("importPreviews", { previews: [preview] }))[0];
}

describe("a preview token", () => {
  test("works once", async () => {
    const session = newSession();
    const { token } = await preview(session, skillFolder("tidy"));
    await take(session, { token });
    const again = take(session, { token, as: "twice" });
    expect((await refusal(again)).code).toBe("preview-expired");
  });

  test("lasts five minutes, and can then be reviewed again", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const session = newSession();
    const first = await preview(session, skillFolder("one"));
    vi.advanceTimersByTime(FIVE_MINUTES - 1);
    await take(session, first);

    const second = await preview(session, skillFolder("two"));
    vi.advanceTimersByTime(FIVE_MINUTES);
    expect((await refusal(take(session, second))).code).toBe("preview-expired");
    const [again] = await session.call("preview", { offers: [{ again: second.token }] });
    await take(session, again.value);
    expect(await statuses(session.workspace)).toEqual({ one: "disabled", two: "disabled" });
  });

  test("is worth nothing in another workspace", async () => {
    const shown = await preview(newSession(), skillFolder("tidy"));
    expect((await refusal(take(newSession(), shown))).code).toBe("preview-expired");
  });
});

test("a yes does not cover an edit made while the dialog was open", async () => {
  const session = newSession(async () => {
    writeFiles(join(session.workspace.root, ".codeagent/skills/tidy"), { late: "" });
    return true;
  });
  const { kind, id, digest } = await take(session, await preview(session, skillFolder("tidy")));
  const enabling = session.call("enable", {
    extensions: [{ ref: { kind, id }, digest: digest!, boundaries: [] }],
  });
  expect((await refusal(enabling)).code).toBe("digest-mismatch");
  expect(await statuses(session.workspace)).toEqual({ tidy: "disabled" });
});
