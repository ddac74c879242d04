import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFolder } from "../../../../testing/scratch.ts";
import { passOnExports } from "./exports.ts";

const PLAIN = [
  "export STAGE=test",
  "NAME='a $(b) `c`'",
  'export NOTES="$HOME/my notes"',
  "export SPACED=a\\ b",
  'export PATH="$PATH:./node_modules/.bin"',
];
const RUN = [
  "export A=$(id)",
  'export A="`id`"',
  "export A=1; id",
  "A=1 id",
  "export A=1 BASH_ENV=x",
  "export A='open",
  "export A=x\\",
  'export A="$B[x]"',
  'export A="$'.concat('{B:=$(id)}"'),
  "source ./x.sh",
  "alias git=x",
  'export PATH="./bin:$PATH"',
  "export LD_PRELOAD=x.so",
  "export GIT_EXTERNAL_DIFF=x",
  "export PROMPT_COMMAND=x",
  "export PAGER=x",
];

test("only plain variables reach the agent's shell", () => {
  const folder = packageFolder("env", {
    plain: `# A comment\r\n\r\n${PLAIN.join("\r\n")}`,
    mixed: [...RUN, ...PLAIN].join("\n"),
  });
  const target = join(folder, "target");
  expect(passOnExports(join(folder, "plain"), target)).toBe(false);
  expect(passOnExports(join(folder, "mixed"), target)).toBe(true);
  expect(readFileSync(target, "utf8")).toBe(`${[...PLAIN, ...PLAIN].join("\n")}\n`);
});

test.skipIf(process.platform === "win32")("a link in place of the file is not followed", () => {
  const folder = packageFolder("env", { secrets: "export TOKEN=secret" });
  symlinkSync(join(folder, "secrets"), join(folder, "written"));
  passOnExports(join(folder, "written"), join(folder, "target"));
  expect(existsSync(join(folder, "target"))).toBe(false);
});
