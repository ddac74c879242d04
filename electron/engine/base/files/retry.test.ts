import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { scratchFolder } from "../../../testing/scratch.ts";
import { retryWhileHeld } from "./retry.ts";

function deniedOnce(path) {
  return vi.fn().mockImplementationOnce(() => {
    throw Object.assign(new Error("denied"), { code: "EACCES", syscall: "rename", path });
  });
}

test("a denial is waited out only in a folder that can be written to", () => {
  const held = deniedOnce(join(scratchFolder(), "file"));
  retryWhileHeld(held);
  expect(held).toHaveBeenCalledTimes(2);
  // Root can write to any folder that exists.
  const closed = deniedOnce(join(scratchFolder(), "gone", "file"));
  expect(() => retryWhileHeld(closed)).toThrow("denied");
});
