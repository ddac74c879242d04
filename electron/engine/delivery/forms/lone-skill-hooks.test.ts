import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FULL_ACCESS } from "../../../../shared/access.ts";
import { packageFolder } from "../../../testing/scratch.ts";
import { installPackage, open, scratchWorkspace } from "../../../testing/workspace.ts";
import { examine } from "../../review/examine.ts";
import { boundariesOf } from "../../trust/review.ts";
import { linkAgent } from "../sync.ts";

const HOOKS =
  "hooks:\n  Stop:\n    - hooks:\n        - { type: command, command: date, once: true }\n";
const skill = (fields, body = "Go.") =>
  `---\nname: tidy\ndescription: Tidies.\n${fields}---\n${body}`;
const opened = (text) => open(packageFolder("tidy", { "SKILL.md": text }));

async function delivered(text, access?) {
  const [workspace, content] = [scratchWorkspace(), await opened(text)];
  const boundaries = examine(content).boundaries.map(({ id, hash }) => ({ id, hash, access }));
  const { digest } = content.snapshot;
  await installPackage(workspace, content, { digest, boundaries, publishers: [] });
  await linkAgent(workspace, "claude");
  return readFileSync(join(workspace.root, ".claude/skills/tidy/SKILL.md"), "utf8");
}

describe.runIf(process.platform === "linux")("a lone skill's hooks", () => {
  test.each([
    ["clean", skill(HOOKS)],
    ["with a BOM and CRLF", `\uFEFF${skill(HOOKS).replaceAll("\n", "\r\n")}`],
  ])("are started by Plugseal, %s", async (_, text) => {
    const copy = await delivered(text);
    expect(copy).toMatch(/--run '?skill:tidy\/\w{16}.*\r?\n---\r?\nGo\.$/);
    expect(copy).toContain('"once":true');
    expect(copy).not.toContain("date");
  });

  test("stay the author's once the confinement is lifted", async () => {
    expect(await delivered(skill(HOOKS), FULL_ACCESS)).toBe(skill(HOOKS));
  });

  test.each([
    [skill(HOOKS), true, undefined],
    [skill(HOOKS, "!`date`"), true, true],
    [skill("", "!`date`"), undefined, true],
    [skill("hooks: unreadable\n"), undefined, true],
    [skill("allowed-tools: Read\n"), undefined, undefined],
  ])("leave to the agent only what the review says: %j", async (text, confined, leftToAgent) => {
    const [boundary] = boundariesOf(await opened(text), undefined);
    expect(boundary?.confinement?.access.confined).toBe(confined);
    expect(boundary?.leftToAgent).toBe(leftToAgent);
  });
});
