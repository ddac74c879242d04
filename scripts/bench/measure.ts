import type { Contender, Pair } from "./benchmark.ts";

interface Times {
  subject: number;
  baseline: number;
}

/** Median milliseconds. The two take turns, so that a change in load slows both alike. */
export async function measure({ subject, baseline }: Pair, rounds: number): Promise<Times> {
  const warmUp = Math.ceil(rounds / 10);
  const times: Times[] = [];
  for (let round = 0; round < warmUp + rounds; round++) {
    times.push({ subject: await time(subject), baseline: await time(baseline) });
  }
  const counted = times.slice(warmUp);
  return {
    subject: median(counted.map((round) => round.subject)),
    baseline: median(counted.map((round) => round.baseline)),
  };
}

async function time(contender: Contender): Promise<number> {
  await contender.reset?.();
  const start = performance.now();
  await contender.run();
  return performance.now() - start;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
