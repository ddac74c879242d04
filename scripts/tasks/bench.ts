import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import type { Benchmark, Target } from "../bench/benchmark.ts";
import { gateway } from "../bench/gateway.ts";
import { hook } from "../bench/hook.ts";
import { list } from "../bench/list.ts";
import { measure } from "../bench/measure.ts";
import { sandboxCold, sandboxWarm } from "../bench/sandbox.ts";
import { buildTargets } from "../build/targets.ts";
import { TaskFailure } from "../task-failure.ts";

const benchmarks: Record<string, Benchmark> = {
  list,
  hook,
  gateway,
  "sandbox-warm": sandboxWarm,
  "sandbox-cold": sandboxCold,
};

function benchmarkNamed(name: string): Benchmark {
  const benchmark = benchmarks[name];
  if (benchmark === undefined) {
    const names = Object.keys(benchmarks).join(", ");
    throw new TaskFailure(`There is no benchmark "${name}". Benchmarks: ${names}.`);
  }
  return benchmark;
}

function figureFor(
  target: Target,
  subject: number,
  baseline: number,
): [what: string, value: number, most: number] {
  if ("ratio" in target) {
    return ["Ratio", subject / baseline, target.ratio];
  }
  return "extraMs" in target
    ? ["Extra milliseconds", subject - baseline, target.extraMs]
    : ["Milliseconds", subject, target.ms];
}

/** Prints the result and returns whether the target was met. */
async function runBenchmark({ prepare, target, rounds }: Benchmark): Promise<boolean> {
  const folder = mkdtempSync(join(tmpdir(), "plugseal-bench-"));
  try {
    const pair = await prepare(folder);
    const { subject, baseline } = await measure(pair, rounds).finally(() => pair.finish?.());
    const [what, value, most] = figureFor(target, subject, baseline);
    console.log(`\n${pair.subject.label}: ${subject.toFixed(2)} ms`);
    console.log(`${pair.baseline.label}: ${baseline.toFixed(2)} ms`);
    console.log(`${what} ${value.toFixed(2)}, target ${most}: ${value <= most ? "met" : "missed"}`);
    return value <= most;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function run(args: string[]): Promise<number> {
  const chosen = args.length > 0 ? args.map(benchmarkNamed) : Object.values(benchmarks);
  await buildTargets(["cli", "guests"]);
  console.log(`Node ${process.version}, ${cpus()[0]?.model}. Times are medians.`);
  let allMet = true;
  for (const benchmark of chosen) {
    allMet = (await runBenchmark(benchmark)) && allMet;
  }
  return allMet ? 0 : 1;
}
