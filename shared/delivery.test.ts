import { expect, test } from "vitest";
import { partNames } from "./delivery.ts";

test("parts of one kind are named together", () => {
  const parts = [
    "The skill a",
    "Apps",
    "The skill b",
    "The hook c",
    "The tool list of the agent d",
  ];
  expect(partNames(parts)).toBe("The skills a, b; Apps; the hook c; the tool list of the agent d");
});
