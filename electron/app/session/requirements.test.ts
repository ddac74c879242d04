import { afterEach, expect, test, vi } from "vitest";
import { importedSource } from "../../testing/requirements.ts";
import { openWindow } from "../../testing/window.ts";
import { refusal, statuses } from "../../testing/workspace.ts";

const ref = { kind: "plugin", id: "main" } as const;

afterEach(() => vi.useRealTimers());

async function reviewed() {
  const plugin = { members: { "skill:review": "optional" } };
  const workspace = await importedSource({ main: plugin, other: plugin });
  const confirm = vi.fn(async () => true);
  const session = openWindow(workspace, confirm);
  const { token, requirements } = await session.call("previewRequirements", ref);
  const ticks = { ref, digest: requirements.plugins[0]!.review!.digest, boundaries: [] };
  return { workspace, confirm, session, token, ticks };
}

test("the token of a review of requirements works once, and for five minutes", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const { workspace, session, token, ticks } = await reviewed();
  vi.advanceTimersByTime(5 * 60 * 1000);
  const late = session.call("approveRequirements", { token, plugins: [ticks] });
  expect((await refusal(late)).code).toBe("preview-expired");

  const again = { token: (await session.call("previewRequirements", ref)).token, plugins: [ticks] };
  expect(await session.call("approveRequirements", again)).toBe("approved");
  expect((await refusal(session.call("approveRequirements", again))).code).toBe("preview-expired");
  expect(await statuses(workspace)).toEqual({ main: "enabled", other: "disabled" });
});

test("nobody is asked about a hash or a plugin that the review did not show", async () => {
  const { confirm, session, token, ticks } = await reviewed();
  const otherHash = session.call("approveRequirements", {
    token,
    plugins: [{ ...ticks, digest: "0".repeat(64) }],
  });
  expect((await refusal(otherHash)).code).toBe("digest-mismatch");
  const outsider = { ...ticks, ref: { ...ref, id: "other" } };
  expect(
    (await refusal(session.call("approveRequirements", { token, plugins: [outsider] }))).code,
  ).toBe("not-found");
  expect(confirm).not.toHaveBeenCalled();
});
