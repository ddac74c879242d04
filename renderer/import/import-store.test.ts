import { afterEach, expect, test, vi } from "vitest";
import { abandonReviews, useReviews } from "../decide/review-store.ts";
import { previewExample } from "./import-store.ts";

afterEach(() => {
  abandonReviews();
  vi.unstubAllGlobals();
});

test("a preview that arrives after its workspace was left opens nothing", async () => {
  let reply = null;
  const call = (name) =>
    new Promise((resolve) => {
      if (name === "preview") {
        reply = resolve;
      } else {
        resolve({ ok: true, value: [] });
      }
    });
  vi.stubGlobal("window", { plugseal: { call } });

  const pending = previewExample();
  expect(useReviews.getState().step).toBe("reading");
  abandonReviews();
  reply({ ok: true, value: [{ ok: true, value: { token: "late" } }] });
  await pending;

  expect(useReviews.getState()).toEqual({ step: "closed" });
});
