import { afterEach, expect, test, vi } from "vitest";
import { importedSource } from "../../../testing/closure.ts";
import { refusal, statuses } from "../../../testing/workspace.ts";
import { Closures } from "./closures.ts";

const ref = { kind: "plugin", id: "main" } as const;

afterEach(() => vi.useRealTimers());

async function reviewed() {
  const plugin = { members: { "skill:review": "optional" } };
  const workspace = await importedSource({ main: plugin, other: plugin });
  const confirm = vi.fn(async () => true);
  const closures = new Closures(workspace, confirm);
  const { token, closure } = await closures.preview(ref);
  const ticks = { ref, digest: closure.plugins[0]!.review!.digest, boundaries: [] };
  return { workspace, confirm, closures, token, ticks };
}

test("a closure's token works once, and for five minutes", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const { workspace, closures, token, ticks } = await reviewed();
  vi.advanceTimersByTime(5 * 60 * 1000);
  const late = closures.approve({ token, plugins: [ticks] });
  expect((await refusal(late)).code).toBe("preview-expired");

  const again = { token: (await closures.preview(ref)).token, plugins: [ticks] };
  expect(await closures.approve(again)).toBe("approved");
  expect((await refusal(closures.approve(again))).code).toBe("preview-expired");
  expect(await statuses(workspace)).toEqual({ main: "enabled", other: "disabled" });
});

test("nobody is asked about a hash or a plugin that the review did not show", async () => {
  const { confirm, closures, token, ticks } = await reviewed();
  const otherHash = closures.approve({ token, plugins: [{ ...ticks, digest: "0".repeat(64) }] });
  expect((await refusal(otherHash)).code).toBe("digest-mismatch");
  const outsider = { ...ticks, ref: { ...ref, id: "other" } };
  expect((await refusal(closures.approve({ token, plugins: [outsider] }))).code).toBe("not-found");
  expect(confirm).not.toHaveBeenCalled();
});
