import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { project } from "../../../testing/built-in-tools.ts";
import { refusal } from "../../../testing/workspace.ts";

const BEAT =
  "(while :; do echo >> beat; sleep 0.02; done) & until [ -s beat ]; do sleep 0.01; done";

async function expectBeatToHaveStopped(root) {
  const before = readFileSync(join(root, "beat"), "utf8");
  await new Promise((done) => setTimeout(done, 200));
  expect(readFileSync(join(root, "beat"), "utf8")).toBe(before);
}

describe.skipIf(process.platform === "win32")("bash", () => {
  test("runs in the workspace, with no input", async () => {
    const { root, call, prepare } = project();
    expect(prepare("bash", { command: "pwd" }).operation).toEqual({ type: "bash", command: "pwd" });
    expect(await call("bash", { command: "cat; pwd" })).toBe(`${root}\n`);
    expect(await call("bash", { command: "true" })).toBe("[No output.]");
  });

  test("sees no secret of this process or of ~/.bashrc", async () => {
    vi.stubEnv("PLUGSEAL_VAULT_KEY", "hunter2");
    writeFileSync(join(homedir(), ".bashrc"), "export TOKEN=hunter2\n");
    const printed = await project().call("bash", { command: "env" });
    expect(printed).toContain("PATH=");
    expect(printed).not.toContain("hunter2");
  });

  test("a failure carries both streams", async () => {
    const failed = await project().refused("bash", { command: "echo out; echo err >&2; exit 3" });
    expect(failed.code).toBe("tool-failed");
    expect(failed.message.split("\n").sort()).toEqual([
      "The command exited with code 3.",
      "err",
      "out",
    ]);
  });

  test("long output keeps its start and its end", async () => {
    const printed = await project().call("bash", { command: "seq 100000" });
    expect(printed).toMatch(/^1\n2\n.*\[Cut 538895 characters here.*\n100000\n$/s);
    expect(printed.length).toBeLessThan(50_200);
  });

  test("endless output is ended", async () => {
    const failed = await project().refused("bash", { command: "yes" });
    expect(failed.code).toBe("limit-exceeded");
    expect(failed.message.length).toBeLessThan(50_200);
  });

  test("what a command leaves running is ended", async () => {
    const { root, call } = project();
    await call("bash", { command: BEAT });
    await expectBeatToHaveStopped(root);
  });

  test("the deadline ends a tree that ignores SIGTERM", async () => {
    const { root, refused } = project();
    const command = `trap '' TERM; ${BEAT}; echo begun; wait`;
    const failed = await refused("bash", { command, timeoutSeconds: 2 });
    expect(failed).toMatchObject({ code: "timeout", message: expect.stringContaining("begun") });
    await expectBeatToHaveStopped(root);
  });

  test("cancelling ends the tree", async () => {
    const { root, prepare } = project();
    const controller = new AbortController();
    const failed = refusal(prepare("bash", { command: `${BEAT}; wait` }).run(controller.signal));
    await expect.poll(() => existsSync(join(root, "beat")), { timeout: 10_000 }).toBe(true);
    controller.abort();
    expect((await failed).code).toBe("cancelled");
    await expectBeatToHaveStopped(root);
  });

  test("says so when there is no bash", async () => {
    const { root, refused } = project();
    vi.stubEnv("PATH", root);
    expect((await refused("bash", { command: "true" })).hint).toContain("PATH");
  });

  test("no part of an approving command runs", async () => {
    const { root, refused } = project();
    expect((await refused("bash", { command: "touch ran; plugseal enable x" })).code).toBe(
      "denied",
    );
    expect(existsSync(join(root, "ran"))).toBe(false);
  });
});
