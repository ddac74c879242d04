import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import type { Benchmark } from "../bench/benchmark.ts";
import { list } from "../bench/list.ts";
import { measure, ROUNDS } from "../bench/measure.ts";
import { buildTargets } from "../build/targets.ts";
import { TaskFailure } from "../task-failure.ts";

const benchmarks: Record<string, Benchmark> = { list };

function benchmarkNamed(name: string): Benchmark {
  const benchmark = benchmarks[name];
  if (benchmark === undefined) {
    const names = Object.keys(benchmarks).join(", ");
    throw new TaskFailure(`There is no benchmark "${name}". Benchmarks: ${names}.`);
  }
  return benchmark;
}

/** Prints the result and returns whether the target was met. */
function runBenchmark({ prepare, target }: Benchmark): boolean {
  const folder = mkdtempSync(join(tmpdir(), "plugseal-bench-"));
  try {
    const pair = prepare(folder);
    const times = measure(pair);
    const ratio = times.subject / times.baseline;
    const met = ratio <= target;
    console.log(`\n${pair.subject.label}: ${times.subject.toFixed(1)} ms`);
    console.log(`${pair.baseline.label}: ${times.baseline.toFixed(1)} ms`);
    console.log(`Ratio ${ratio.toFixed(2)}, target ${target}: ${met ? "met" : "missed"}`);
    return met;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function run(args: string[]): Promise<number> {
  const chosen = args.length > 0 ? args.map(benchmarkNamed) : Object.values(benchmarks);
  await buildTargets(["cli"]);
  console.log(`Node ${process.version}, ${cpus()[0]?.model}. Medians of ${ROUNDS} runs.`);
  const results = chosen.map(runBenchmark);
  return results.every((met) => met) ? 0 : 1;
}
