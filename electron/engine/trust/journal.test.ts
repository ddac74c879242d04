import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratchWorkspace } from "../../testing/workspace.ts";
import { appendToJournal, journalPath, readJournal } from "./journal.ts";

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
