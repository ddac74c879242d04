import { expect, test, vi } from "vitest";
import { withFields, withLazy } from "./lazy-fields.ts";

test("a lazy field is made once, not by a copy, and crosses to another thread", () => {
  const make = vi.fn(() => [1]);
  const first = withLazy({ id: "a" }, { found: make });
  const second = withFields(first, { id: "b" });
  expect(make).not.toHaveBeenCalled();

  expect(structuredClone(second)).toEqual({ id: "b", found: [1] });
  expect(JSON.stringify(first)).toBe('{"id":"a","found":[1]}');
  expect(make).toHaveBeenCalledOnce();
});
