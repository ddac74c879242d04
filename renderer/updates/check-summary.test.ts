import { expect, test } from "vitest";
import { summariseChecks } from "./check-summary.ts";

test.each([
  [["current", "current"], "2 of 2 up to date"],
  [["current", "pinned", "no-origin"], "1 of 3 up to date"],
  [["current", "unknown"], "1 not checked"],
  [["outdated", "outdated", "unknown"], "2 updates, 1 not checked"],
  [["pinned"], ""],
])("%j reads as %j", (statuses, expected) => {
  expect(summariseChecks(statuses.map((status) => ({ status })))).toBe(expected);
});
