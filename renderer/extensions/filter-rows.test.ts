import { expect, test } from "vitest";
import { filterRows } from "./filter-rows.ts";

const rows = [
  { id: "pdf", name: "PDF tools", description: "Fill forms (fast).", status: "enabled" },
  { id: "cafe", name: "Cafe\u0301", description: "代码审查", status: "changed" },
  { id: "old", name: "Old", description: "", status: "missing" },
  { id: "off", name: "Off", description: "More forms.", status: "disabled" },
];

test.each([
  ["  ", "all", ["pdf", "cafe", "old", "off"]],
  ["FORMS pdf", "all", ["pdf"]],
  ["(fast", "all", ["pdf"]],
  ["caf\u00e9 审查", "all", ["cafe"]],
  ["forms", "disabled", ["off"]],
  ["", "attention", ["cafe", "old"]],
])("%j among %s", (query, status, ids) => {
  expect(filterRows(rows, { query, status }).map(({ id }) => id)).toEqual(ids);
});
