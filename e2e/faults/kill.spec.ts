import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { cliJson } from "../support/packages.ts";
import { expect, test } from "../support/sandbox.ts";
import { CHANGES, furnish, rehearse, runWithFault } from "./changes.ts";
import { stateOf } from "./state.ts";

// `npm run test:slow` asks for the full sweep.
const KILLS_EACH = Number(process.env.KILLS_EACH ?? 3);
const SEED = 20;

for (const [name, prepare] of Object.entries(CHANGES)) {
  test(`${name}, killed ${KILLS_EACH} times, leaves the old state or the new`, async ({
    sandbox,
  }) => {
    test.slow();
    await furnish(sandbox);
    const args = await prepare(sandbox);
    const { code, before, after, calls, reset } = await rehearse(sandbox, args, "kill");
    expect(code).toBe(0);
    expect(after).not.toEqual(before);

    const everyCall = Array.from({ length: calls }, (_, index) => index + 1);
    const length = { minLength: KILLS_EACH, maxLength: KILLS_EACH };
    const [points] = fc.sample(fc.shuffledSubarray(everyCall, length), { seed: SEED, numRuns: 1 });
    for (const [round, point] of points!.entries()) {
      reset();
      const killed = await runWithFault(sandbox, args, { FAULT_AT: point });
      expect(killed.json, `killed at call ${point}`).toBeUndefined();
      // Now and then, the run that recovers is killed as well.
      if (round % 5 === 0) {
        await runWithFault(sandbox, ["list"], { FAULT_AT: 2 + (point % 12) });
      }

      await cliJson(sandbox, "list");

      const state = stateOf(sandbox);
      const expected = isDeepStrictEqual(state, before) ? before : after;
      expect(state, `killed at call ${point}`).toEqual(expected);
      expect(readdirSync(join(sandbox.plugsealHome, "unfinished"))).toEqual([]);
    }
  });
}
