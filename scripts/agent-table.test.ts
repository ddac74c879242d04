import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { expect, test } from "vitest";
import { AGENT_IDS } from "../shared/delivery.ts";
import { ROOT } from "./paths.ts";

const ENGINE = join(ROOT, "electron", "engine");
const ID = `(?:${AGENT_IDS.join("|")})`;

/** An id in quotes serves only to compare or to list. A bare one counts as a key of a record. */
const NAMES_AN_AGENT = new RegExp(`["']${ID}["']|^\\s*${ID}:|\\bADAPTERS\\.${ID}\\b`);

function branches(file, text) {
  // Two of the ids are those of formats too.
  if (/^(agents|formats)\//.test(file)) {
    return [];
  }
  const lines = text.split("\n").filter((line) => NAMES_AN_AGENT.test(line));
  return lines.map((line) => `${file}: ${line.trim()}`);
}

test.each([
  ["delivery/a.ts", 'if (agent === "claude") {', 1],
  ["runtime/hooks/a.ts", 'const is = "codex" !== call.agent;', 1],
  ["api/a.ts", 'case "gemini":', 1],
  ["delivery/a.ts", 'const DEEP = ["cursor", "opencode"];', 1],
  ["delivery/a.ts", "const NOTES = {\n  copilot: 1,\n};", 1],
  ["delivery/a.ts", "if (adapter === ADAPTERS.codex) {", 1],
  ["delivery/a.ts", 'const file = ".claude.json";', 0],
  ["runtime/a.ts", "params = { cursor: next };", 0],
  ["agents/a.ts", 'programs: ["claude"],', 0],
  ["formats/a.ts", 'if (format === "claude") {', 0],
])("%s with %j has %i branches on an agent", (file, text, count) => {
  expect(branches(file, text)).toHaveLength(count);
});

test("only an agent's descriptor tells it from the others", () => {
  const files = readdirSync(ENGINE, { recursive: true })
    .map((path) => path.replaceAll(sep, "/"))
    .filter((path) => path.endsWith(".ts") && !path.endsWith(".test.ts"));
  expect(files.length).toBeGreaterThan(100);
  const found = files.flatMap((file) => branches(file, readFileSync(join(ENGINE, file), "utf8")));
  expect(found).toEqual([]);
});
