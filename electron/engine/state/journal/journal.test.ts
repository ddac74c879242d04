import { appendFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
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

test("a full file is rotated, seven older ones are kept, and reading spans them", async () => {
  const workspace = scratchWorkspace();
  for (let round = 1; round <= 12; round++) {
    appendToJournal(workspace, [imported(String(round))]);
    fill(workspace.home);
  }
  expect(readdirSync(dirname(journalPath(workspace.home)))).toHaveLength(8);
  const { events } = await readJournal(workspace.home, () => true, 100);
  expect(events.map(({ detail }) => Number(detail.extension))).toEqual([5, 6, 7, 8, 9, 10, 11, 12]);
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
