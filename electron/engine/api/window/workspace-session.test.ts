import { join } from "node:path";
import { afterEach, assert, describe, expect, test, vi } from "vitest";
import { writeFiles } from "../../../testing/scratch.ts";
import { refusal, scratchWorkspace, skillFolder, statuses } from "../../../testing/workspace.ts";
import { Network } from "./network.ts";
import { WorkspaceSession } from "./workspace-session.ts";

const OFFLINE = { showProgress() {}, proxyFor: async () => undefined };
const FIVE_MINUTES = 5 * 60 * 1000;

afterEach(() => vi.useRealTimers());

const newSession = (confirm = async () => true) =>
  new WorkspaceSession(scratchWorkspace(), new Network(OFFLINE), {
    ...OFFLINE,
    confirm,
    serversChanged() {},
  });

async function preview(session: WorkspaceSession, path: string) {
  const opened = await session.imports.openPath(path);
  assert(opened.type === "preview");
  return opened.preview;
}

describe("a preview token", () => {
  test("works once", async () => {
    const session = newSession();
    const { token } = await preview(session, skillFolder("tidy"));
    await session.imports.importPreview({ token });
    const again = session.imports.importPreview({ token, as: "twice" });
    expect((await refusal(again)).code).toBe("preview-expired");
  });

  test("lasts five minutes, and can then be reviewed again", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const session = newSession();
    const first = await preview(session, skillFolder("one"));
    vi.advanceTimersByTime(FIVE_MINUTES - 1);
    await session.imports.importPreview(first);

    const second = await preview(session, skillFolder("two"));
    vi.advanceTimersByTime(FIVE_MINUTES);
    expect((await refusal(session.imports.importPreview(second))).code).toBe("preview-expired");
    await session.imports.importPreview(await session.imports.previewAgain(second));
    expect(await statuses(session.workspace)).toEqual({ one: "disabled", two: "disabled" });
  });

  test("is worth nothing in another workspace", async () => {
    const shown = await preview(newSession(), skillFolder("tidy"));
    expect((await refusal(newSession().imports.importPreview(shown))).code).toBe("preview-expired");
  });
});

test("a yes does not cover an edit made while the dialog was open", async () => {
  const session = newSession(async () => {
    writeFiles(join(session.workspace.root, ".codeagent/skills/tidy"), { late: "" });
    return true;
  });
  const { kind, id, digest } = await session.imports.importPreview(
    await preview(session, skillFolder("tidy")),
  );
  const enabling = session.reviews.enable({ ref: { kind, id }, digest: digest!, boundaries: [] });
  expect((await refusal(enabling)).code).toBe("digest-mismatch");
  expect(await statuses(session.workspace)).toEqual({ tidy: "disabled" });
});
