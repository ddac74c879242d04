import { expect, test } from "vitest";
import { examplePrompts } from "./example-prompts.ts";

test("takes the list under the heading, and no other", () => {
  const text = "## Traps\n- Before\n\n## Example prompts\n\nTry:\n- One\n- Two\n\n## More\n- After";
  expect(examplePrompts(text)).toEqual(["One", "Two"]);
});

test("finds none without the heading", () => {
  expect(examplePrompts("# Tidy\n\n- Group by area.")).toEqual([]);
});
