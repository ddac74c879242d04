import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { readLedger } from "../../engine/state/ledger.ts";
import { reviewPackage } from "../../engine/trust/review.ts";
import { packageFolder, scratchFolder } from "../../testing/scratch.ts";
import { open, scratchWorkspace, skillFolder } from "../../testing/workspace.ts";
import { reviewReport } from "../commands/review.ts";

const SUPERPOWERS = fileURLToPath(
  new URL("../../../../shared/data/plugins/superpowers.tgz", import.meta.url),
);

async function printed(folder, options = {}) {
  const workspace = scratchWorkspace();
  const shown = reviewPackage(workspace, readLedger(workspace), await open(folder));
  const lines = reviewReport(shown, options, ["install", "."])
    .lines()
    .map((line) => [line].flat().reduce((text, span) => text + (span.text ?? span), ""));
  return { lines, text: lines.join("\n"), review: shown.review };
}

test.skipIf(!existsSync(SUPERPOWERS))("superpowers fits in 60 lines", async () => {
  const folder = scratchFolder();
  execFileSync("tar", ["-xzf", SUPERPOWERS, "-C", folder]);
  const { lines, text, review } = await printed(join(folder, "superpowers"));
  expect(lines.length).toBeLessThanOrEqual(60);
  const skills = review.contributions.filter(({ kind }) => kind === "skill");
  expect(skills.filter(({ name }) => text.includes(name))).toHaveLength(14);
  expect(text).toMatch(/when a session starts.*Opens hooks\/run-hook\.cmd, hooks\/session-start/s);
  expect(text).not.toMatch(/boundary|tests\/|(?<!plugseal approve \S+ )hook:Session/);
});

test("every high finding is shown, and what is folded is counted", async () => {
  const files = Object.fromEntries([..."abcde"].map((name) => [`unnamed/${name}.sh`, "a\u202eb"]));
  const folder = skillFolder("tidy", files);
  const { text, review } = await printed(folder);
  expect(text.match(/unnamed\/\w\.sh:1/g)).toHaveLength(5);
  expect(text).toMatch(/Script\..*Folded: 5 in files that nothing leads to/);
  expect(text).toContain(review.digest);
  expect((await printed(folder, { full: true })).text).toMatch(/^ +unnamed\/e\.sh$/m);
});

test("hooks on one event are told apart, each with its whole command and its hash", async () => {
  const commands = ["echo one", `echo ${"long ".repeat(80)}\necho end`];
  const hooks = { Stop: [{ hooks: commands.map((command) => ({ type: "command", command })) }] };
  const { text, review } = await printed(
    packageFolder("kit", { ".claude-plugin/plugin.json": JSON.stringify({ name: "kit", hooks }) }),
  );
  expect(text).toMatch(/finishes an answer \(echo\).*finishes an answer \(echo\.2\)/s);
  const pins = review.boundaries.map(({ id, hash }) => `${id} --accept ${hash}`);
  for (const expected of [...commands.flatMap((each) => each.split("\n")), ...pins]) {
    expect(text).toContain(expected);
  }
});
