import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../../testing/scratch.ts";
import { lockFolder, tryLock, withLock } from "./lock.ts";

function foreignTicket(folder: string, ageMs: number) {
  const path = join(folder, `${"0".repeat(16)}-4242-${randomUUID()}`);
  const time = new Date(Date.now() - ageMs);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, "");
  utimesSync(path, time, time);
}

test("the lock of a killed process is free at once", async () => {
  const folder = scratchFolder();
  const lockModule = JSON.stringify(new URL("./lock.ts", import.meta.url));
  const script = `(await import(${lockModule})).tryLock(process.argv[1]);
    console.log("held"); process.stdin.resume();`;
  const flags = ["--import", "tsx", "--input-type=module"];
  const holder = spawn(process.execPath, [...flags, "-e", script, folder]);
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, "data");
  expect(tryLock(folder)).toBeUndefined();

  holder.kill("SIGKILL");
  await once(holder, "close");

  tryLock(folder)!.release();
  expect(readdirSync(folder)).toEqual([]);
});

test("a lock from another computer is free once it has fallen silent", () => {
  const [live, silent] = [scratchFolder(), scratchFolder()];
  foreignTicket(live, 5_000);
  foreignTicket(silent, 35_000);

  expect(tryLock(live)).toBeUndefined();
  tryLock(silent)!.release();
  expect(readdirSync(silent)).toEqual([]);
});

test("waiting ends with the holder's process id", async () => {
  const home = scratchFolder();
  foreignTicket(lockFolder(home), 0);
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 25_000));
  onTestFinished(() => clock.mockRestore());

  await expect(withLock(home, async () => "ran")).rejects.toThrow("process 4242, is writing");
});

test("a holder that is silent but alive keeps the lock", () => {
  const folder = scratchFolder();
  onTestFinished(tryLock(folder)!.release);
  const time = new Date(Date.now() - 31_000);
  utimesSync(join(folder, readdirSync(folder)[0]!), time, time);

  expect(tryLock(folder)).toBeUndefined();
});

test("a ticket from before a restart is cleared, and whoever held it can no longer write", () => {
  const folder = scratchFolder();
  const stalled = tryLock(folder)!;
  utimesSync(join(folder, readdirSync(folder)[0]!), 0, 0);

  const next = tryLock(folder)!;

  expect(() => stalled.assertHeld()).toThrow("another Plugseal took over");
  stalled.release();
  expect(next.isHeld()).toBe(true);
  next.release();
});
