import { appendFileSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../../../testing/scratch.ts";
import { scratchWorkspace } from "../../../testing/workspace.ts";
import { tryLock } from "../../base/files/lock.ts";
import { journalPath } from "./files.ts";
import { appendToJournal, readJournal } from "./journal.ts";

const imported = (extension: string) => ({ kind: "imported" as const, detail: { extension } });

test("a line that a crash cut short is counted, and costs no later event", async () => {
  const workspace = scratchWorkspace();
  appendToJournal(workspace, [imported("skill:a")]);
  appendFileSync(journalPath(workspace.home), '{"schema":1,"ts":"20');
  appendToJournal(workspace, [imported("skill:b")]);
  const { events, unreadable } = await readJournal(workspace.home, () => true, 10);
  expect(events.map(({ detail }) => detail.extension)).toEqual(["skill:a", "skill:b"]);
  expect(unreadable).toBe(1);
});

test("reading gives the latest events, oldest first", async () => {
  const workspace = scratchWorkspace();
  appendToJournal(
    workspace,
    Array.from({ length: 50 }, (_, index) => imported(String(index))),
  );
  const { events } = await readJournal(workspace.home, () => true, 3);
  expect(events.map(({ detail }) => detail.extension)).toEqual(["47", "48", "49"]);
});

const fill = (home: string) => appendFileSync(journalPath(home), `${" ".repeat(4 << 20)}\n`);

const lines = (kind: string, count: number, extension = "x".repeat(4000)) =>
  `${JSON.stringify({ schema: 1, ts: "", kind, workspace: "", detail: { extension } })}\n`.repeat(
    count,
  );
const names = async (home: string, kind: string) =>
  (await readJournal(home, (event) => event.kind === kind, 100)).events.map(
    ({ detail }) => detail.extension,
  );

test.each(["refused", "call-approved", "setting-changed"])(
  "a flood of %s loses no approval, keeps the order, and fills no disk",
  async (kind) => {
    const workspace = scratchWorkspace();
    const rounds = Array.from({ length: 14 }, (_, round) => String(round));
    for (const extension of rounds) {
      appendToJournal(workspace, [{ kind: "enabled", detail: { extension } }]);
      appendFileSync(journalPath(workspace.home), lines(kind, 1050));
    }
    expect(await names(workspace.home, "enabled")).toEqual(rounds);
    const folder = dirname(journalPath(workspace.home));
    const sizes = readdirSync(folder).map((name) => statSync(join(folder, name)).size);
    expect(sizes).toHaveLength(9);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(16 << 20);
  },
  30_000,
);

test("a version 1 journal opens whole, and a summary that was cut off repeats nothing", async () => {
  const workspace = scratchWorkspace();
  const folder = dirname(journalPath(workspace.home));
  const all = ["3", "4", "5", "6", "7", "8", "9"];
  const files = Object.fromEntries(all.map((n) => [`events.${n}.jsonl`, lines("imported", 1, n)]));
  writeFiles(folder, files);
  expect(await names(workspace.home, "imported")).toEqual(all);
  fill(workspace.home);
  appendToJournal(workspace, [imported("10")]);
  expect(readdirSync(folder)).not.toContain("events.3.jsonl");
  writeFiles(folder, { ...files, "kept.2.jsonl": lines("imported", 1, "3") });
  expect(await names(workspace.home, "imported")).toEqual([...all, "10"]);
});

test("an event is written even while another process is rotating", async () => {
  const workspace = scratchWorkspace();
  appendToJournal(workspace, [imported("skill:a")]);
  fill(workspace.home);
  onTestFinished(tryLock(join(workspace.home, "audit-lock"))!.release);
  appendToJournal(workspace, [imported("skill:b")]);
  expect(readdirSync(dirname(journalPath(workspace.home)))).not.toContain("events.1.jsonl");
  expect((await readJournal(workspace.home, () => true, 10)).events).toHaveLength(2);
});
