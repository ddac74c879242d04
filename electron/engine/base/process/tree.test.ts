import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { scratchFolder } from "../../../testing/scratch.ts";
import { isRunning } from "../../../testing/servers/plugins.ts";
import { minimalEnvironment } from "./environment.ts";
import { startProcess } from "./tree.ts";

const STUBBORN = "process.on('SIGTERM', () => {}); console.log(); setTimeout(() => {}, 60_000)";

/** Prints its own id and that of a child which ignores SIGTERM. */
function parentScript(options = {}, then = "") {
  return `const child = require("child_process").spawn(
      process.execPath, ["-e", ${JSON.stringify(STUBBORN)}], ${JSON.stringify(options)});
    child.stdout.once("data", () => { console.log(process.pid + " " + child.pid); ${then} });`;
}

function startNode(script: string, ...args: string[]) {
  const options = { cwd: scratchFolder(), env: minimalEnvironment() };
  return startProcess(process.execPath, ["-e", script, ...args], options);
}

async function firstOutput({ stdout }: { stdout: NodeJS.ReadableStream }) {
  return String((await once(stdout, "data"))[0]).trim();
}

async function expectEnded(printed: string) {
  const pids = printed.split(" ").map(Number);
  expect(pids.filter(Number.isInteger)).toHaveLength(2);
  await expect.poll(() => pids.filter(isRunning), { timeout: 15_000 }).toEqual([]);
}

test("the minimal environment has PATH, and nothing of Plugseal's or the user's own", () => {
  vi.stubEnv("GITHUB_TOKEN", "private");
  const names = Object.keys(minimalEnvironment());
  expect(names).toContain("PATH");
  expect(names.filter((name) => /PLUGSEAL|TOKEN/.test(name))).toEqual([]);
});

test("arguments arrive as they are", async () => {
  const words = ["a b", "x&y", "$HOME", '"'];
  const { child } = startNode("console.log(JSON.stringify(process.argv.slice(1)))", ...words);
  expect(JSON.parse(await firstOutput(child))).toEqual(words);
});

test("a missing program is an error event", async () => {
  const { child, stop } = startProcess("no-such-program", [], { cwd: scratchFolder(), env: {} });
  expect((await once(child, "error"))[0].code).toBe("ENOENT");
  await stop();
});

test.each([{}, { detached: true }])("stop ends a stubborn grandchild: %o", async (options) => {
  const { child, stop } = startNode(parentScript(options));
  const printed = await firstOutput(child);
  expect(printed.split(" ").map(Number).every(isRunning)).toBe(true);
  await stop();
  await expectEnded(printed);
});

describe.skipIf(process.platform === "win32")("with process groups", () => {
  test("stop asks first", async () => {
    const polite = "process.on('SIGTERM', () => process.exit(7)); setInterval(console.log, 50)";
    const { child, stop } = startNode(polite);
    await firstOutput(child);
    const [[code]] = await Promise.all([once(child, "exit"), stop()]);
    expect(code).toBe(7);
  });

  test("what a program leaves behind ends with it", async () => {
    await expectEnded(await firstOutput(startNode(parentScript({}, "process.exit()")).child));
  });

  test.each(["exits", "is killed"])("a tree ends when its owner %s", async (how) => {
    const tree = pathToFileURL(`${import.meta.dirname}/tree.ts`).href;
    const script = `const { startProcess } = await import(${JSON.stringify(tree)});
      const args = ["-e", ${JSON.stringify(parentScript())}];
      startProcess(process.execPath, args, { cwd: "/", env: {} }).child.stdout.pipe(process.stdout);
      process.stdin.on("data", () => process.exit());`;
    const owner = spawn(process.execPath, ["--import=tsx", "--input-type=module", "-e", script]);
    const printed = await firstOutput(owner);
    if (how === "exits") {
      owner.stdin.write("now");
    } else {
      owner.kill("SIGKILL");
    }
    await expectEnded(printed);
  });
});
