import type { Contender, Pair } from "./benchmark.ts";

const WARM_UP_ROUNDS = 3;
export const ROUNDS = 41;

/** Median milliseconds. The two take turns, so that a change in load slows both alike. */
export function measure({ subject, baseline }: Pair): { subject: number; baseline: number } {
  const rounds = Array.from({ length: WARM_UP_ROUNDS + ROUNDS }, () => ({
    subject: time(subject),
    baseline: time(baseline),
  })).slice(WARM_UP_ROUNDS);
  return {
    subject: median(rounds.map((round) => round.subject)),
    baseline: median(rounds.map((round) => round.baseline)),
  };
}

function time(contender: Contender): number {
  const start = performance.now();
  contender.run();
  return performance.now() - start;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
