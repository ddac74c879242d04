import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { KINDS } from "../../../testing/closed/kinds.ts";
import { asNobody, NOBODY } from "../../../testing/closed/ordinary-user.ts";
import { type Attempt, closedTargets, loopback } from "../../../testing/closed/targets.ts";
import { writeFiles } from "../../../testing/scratch.ts";
import { scratchWorkspace } from "../../../testing/workspace.ts";

const USERS: [string, number | undefined][] =
  process.getuid?.() === 0
    ? [
        ["root", undefined],
        ["an ordinary user", NOBODY],
      ]
    : [["an ordinary user", undefined]];

describe.runIf(process.platform === "linux").each(USERS)("as %s", (_, uid) => {
  async function probeWith(kind: keyof typeof KINDS, settings = "") {
    const workspace = scratchWorkspace();
    const probe = await KINDS[kind](workspace);
    writeFiles(workspace.home, { "config.toml": settings });
    const closed = await closedTargets(workspace, uid);
    const open: Attempt[] = [["write", join(workspace.root, "new/file")], await loopback()];
    const sockets = closed.flatMap(([way, path]) => (way === "connect" ? [String(path)] : []));
    const folders = [homedir(), workspace.root, ...sockets.map(dirname)];
    const run = () => probe([...open, ...closed]);
    return { open, closed, reached: await (uid === undefined ? run() : asNobody(folders, run)) };
  }

  test.each(Object.keys(KINDS) as (keyof typeof KINDS)[])(
    "a %s fails at each thing that is closed to it",
    async (kind) => {
      const { open, reached } = await probeWith(kind);
      expect(reached).toEqual(open);
    },
  );

  test("a shell with full access reaches them all", async () => {
    const { open, closed, reached } = await probeWith(
      "shell",
      'sandbox_mode = "danger-full-access"',
    );
    expect(reached).toEqual([...open, ...closed]);
  });
});
