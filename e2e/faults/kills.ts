import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { cliJson } from "../support/packages.ts";
import { expect, type Sandbox, test } from "../support/sandbox.ts";
import { rehearse, runWithFault } from "./changes.ts";
import { stateOf } from "./state.ts";

// `npm run test:slow` asks for the full sweep.
const KILLS_EACH = Number(process.env.KILLS_EACH ?? 3);
const SEED = 20;

interface Options {
  /** The file whose writing decides between the old state and the new. */
  decidedBy?: RegExp;
  read?: typeof stateOf;
  /** Resets what lies outside the sandbox. */
  beforeEach?(): void;
  afterEach?(outcome: "old" | "new"): Promise<void>;
}

/** The calls on each side of the deciding one, and then seeded ones. */
function pointsFor(paths: string[], decidedBy: RegExp): number[] {
  const deciding = paths.findIndex((path) => decidedBy.test(path)) + 1;
  expect(deciding, `a write of ${decidedBy}`).toBeGreaterThan(0);
  const all = paths.map((_, index) => index + 1);
  const order = fc.shuffledSubarray(all, { minLength: all.length });
  const [shuffled] = fc.sample(order, { seed: SEED, numRuns: 1 });
  return [...new Set([deciding, deciding + 1, ...shuffled!])].slice(0, KILLS_EACH);
}

/** Kills a command again and again. The next run must find the old state or the new, and both occur. */
export async function expectOldOrNew(sandbox: Sandbox, args: string[], options: Options = {}) {
  const { decidedBy = /ledger\.json$/, read = stateOf } = options;
  test.setTimeout(60_000 + KILLS_EACH * 10_000);
  options.beforeEach?.();
  const { code, before, after, paths, reset } = await rehearse(sandbox, args, "kill", read);
  expect(code).toBe(0);
  expect(after).not.toEqual(before);

  const outcomes = new Set<string>();
  for (const [round, point] of pointsFor(paths, decidedBy).entries()) {
    const where = `killed at call ${point}, ${paths[point - 1]}`;
    reset();
    options.beforeEach?.();
    const killed = await runWithFault(sandbox, args, { FAULT_AT: point });
    expect(killed.code, where).not.toBe(0);
    expect(killed.json, where).toBeUndefined();
    // Now and then, the run that recovers is killed as well.
    if (round % 5 === 0) {
      await runWithFault(sandbox, ["list"], { FAULT_AT: 2 + (point % 12) });
    }

    await cliJson(sandbox, "list");

    const state = read(sandbox);
    const outcome = isDeepStrictEqual(state, before) ? "old" : "new";
    expect(state, where).toEqual(outcome === "old" ? before : after);
    expect(readdirSync(join(sandbox.plugsealHome, "unfinished"))).toEqual([]);
    outcomes.add(outcome);
    await options.afterEach?.(outcome);
  }
  expect([...outcomes].sort()).toEqual(["new", "old"]);
}
