import { afterEach, expect, test, vi } from "vitest";
import { abandonImport, previewDropped, previewExample, useImport } from "./import-store.ts";

afterEach(() => {
  abandonImport();
  vi.unstubAllGlobals();
});

test("a preview that arrives after its workspace was left opens nothing", async () => {
  let reply = null;
  const call = () =>
    new Promise((resolve) => {
      reply = resolve;
    });
  vi.stubGlobal("window", { plugseal: { call } });

  const pending = previewExample();
  expect(useImport.getState().step).toBe("reading");
  abandonImport();
  reply({ ok: true, value: { token: "late" } });
  await pending;

  expect(useImport.getState()).toEqual({ step: "closed" });
});

test("several dropped items are refused together", async () => {
  await previewDropped([{}, {}]);
  expect(useImport.getState().error.message).toBe("You dropped 2 items. Drop one at a time.");
});
