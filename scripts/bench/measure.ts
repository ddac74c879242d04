import type { Contender, Pair } from "./benchmark.ts";

interface Times {
  subject: number;
  baseline: number;
  /** NaN where there is none, which meets no target. */
  floor: number;
}

/** Median milliseconds. The sides take turns, so that a change in load slows all alike. */
export async function measure({ subject, baseline, floor }: Pair, rounds: number): Promise<Times> {
  const warmUp = Math.ceil(rounds / 10);
  const times: Times[] = [];
  for (let round = 0; round < warmUp + rounds; round++) {
    times.push({
      subject: await time(subject),
      baseline: await time(baseline),
      floor: floor === undefined ? Number.NaN : await time(floor),
    });
  }
  const counted = times.slice(warmUp);
  return {
    subject: median(counted.map((round) => round.subject)),
    baseline: median(counted.map((round) => round.baseline)),
    floor: median(counted.map((round) => round.floor)),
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
