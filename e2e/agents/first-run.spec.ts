import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { mergeTests } from "@playwright/test";
import type { Changes } from "../../electron/testing/github/repository.ts";
import { button } from "../support/app.ts";
import { test as inWindow } from "../support/github.ts";
import { expect, test as withRig } from "./rig.ts";

const test = mergeTests(inWindow, withRig);

function filesOf(folder: string): Changes {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((each) => each.isFile())
    .map((each) => join(each.parentPath, each.name));
  return Object.fromEntries(
    paths.map((path) => {
      const isExecutable = (statSync(path).mode & 0o100) !== 0;
      const content = isExecutable
        ? { executable: readFileSync(path, "utf8") }
        : readFileSync(path);
      return [relative(folder, path), content];
    }),
  );
}

test("from a fresh home, superpowers works in Claude Code after six clicks and one confirmation", {
  tag: "@slow",
}, async ({ rig, github, sandbox, launch }) => {
  const plugin = rig.published("superpowers");
  github.create("obra/superpowers", filesOf(plugin));
  const machine = await rig.machine();
  // Claude Code has run here before, as on a computer that has it.
  await machine.claude();
  const { HOME, PATH, PLUGSEAL_AGENT_POLICY_DIR } = machine.env;
  Object.assign(sandbox.env, { HOME, PATH, PLUGSEAL_AGENT_POLICY_DIR });
  sandbox.env.PLUGSEAL_HOME = machine.plugsealHome;

  const { page, dialogs, notifications } = await launch();
  // The page counts them, so that no step can leave one out.
  const clicks = await page.evaluateHandle(() => {
    const seen = { count: 0 };
    window.addEventListener("pointerdown", () => seen.count++, true);
    return seen;
  });
  await expect(page.getByText(/Found on this computer: Claude Code/)).toBeVisible();
  await page.getByRole("searchbox", { name: "Repository or URL" }).click();
  await page.keyboard.type("obra/superpowers");
  await button(page, "Review").click();

  const review = page.getByRole("dialog");
  await expect(review).toContainText("brainstorming");
  await review.getByRole("checkbox", { name: /when a session starts/ }).click();
  await review.getByRole("button", { name: /^Enable/ }).click();
  const { detail, buttons = [] } = await dialogs.message();
  expect(detail).toMatch(/when a session starts.*links Claude Code/s);
  await dialogs.press(buttons.find((label) => label.startsWith("Enable"))!);
  await expect(notifications).toContainText("Claude Code");
  expect(await dialogs.unanswered()).toEqual([]);
  const inConfirmation = 1;
  expect((await clicks.evaluate(({ count }) => count)) + inConfirmation).toBeLessThanOrEqual(6);

  const script = [{ tool: "Skill", input: { skill: "superpowers:brainstorming" } }];
  const { init, received } = await machine.claude({ script });
  const skills = readdirSync(join(plugin, "skills")).map((name) => `superpowers:${name}`);
  expect(init.skills).toEqual(expect.arrayContaining(skills));
  expect(received).toContain("You have superpowers");
  const text = readFileSync(join(plugin, "skills/brainstorming/SKILL.md"), "utf8");
  expect(received).toContain(text.replace(/^---\n.*?\n---\n/s, "").trim());
});
