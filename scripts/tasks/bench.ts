import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import type { Benchmark, Ceiling, Target } from "../bench/benchmark.ts";
import { gateway } from "../bench/gateway.ts";
import { moreEvents, moreExtensions, moreFiles } from "../bench/growth.ts";
import { hook } from "../bench/hook.ts";
import { hookify } from "../bench/hookify.ts";
import { launch } from "../bench/launch.ts";
import { list } from "../bench/list.ts";
import { measure } from "../bench/measure.ts";
import {
  memoryEdited,
  memoryFewFiles,
  memoryManyFiles,
  memoryTarball,
  memoryUpdate,
  memoryUpdateFew,
  memoryWide,
  memoryZip,
} from "../bench/memory.ts";
import { peerInstall, peerListFew, peerListMany } from "../bench/peer.ts";
import { sandboxCold, sandboxWarm } from "../bench/sandbox.ts";
import { sealedStart } from "../bench/sealed-start.ts";
import { session } from "../bench/session.ts";
import { searchStall, stall } from "../bench/stall.ts";
import { startCheck } from "../bench/start-check.ts";
import { listFromTarball } from "../bench/tarball.ts";
import { buildTargets } from "../build/targets.ts";
import { TaskFailure } from "../task-failure.ts";

const benchmarks: Record<string, Benchmark | Ceiling> = {
  "list-1000": peerListMany,
  "list-20": peerListFew,
  "list-tarball": listFromTarball,
  "install-1000": peerInstall,
  "more-extensions": moreExtensions,
  "more-files": moreFiles,
  "more-events": moreEvents,
  "memory-few": memoryFewFiles,
  "memory-many": memoryManyFiles,
  "memory-wide": memoryWide,
  "memory-tarball": memoryTarball,
  "memory-zip": memoryZip,
  "memory-update": memoryUpdate,
  "memory-update-few": memoryUpdateFew,
  "memory-edited": memoryEdited,
  launch,
  stall,
  "search-stall": searchStall,
  list,
  hook,
  hookify,
  session,
  "start-check": startCheck,
  gateway,
  "sealed-start": sealedStart,
  "sandbox-warm": sandboxWarm,
  "sandbox-cold": sandboxCold,
};

function benchmarkNamed(name: string): Benchmark | Ceiling {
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

function verdict(what: string, value: number, most: number): boolean {
  console.log(`${what} ${value.toFixed(2)}, target ${most}: ${value <= most ? "met" : "missed"}`);
  return value <= most;
}

async function compare(benchmark: Benchmark, folder: string): Promise<boolean> {
  const { prepare, target, floorTarget, rounds } = benchmark;
  const pair = await prepare(folder);
  const { subject, baseline, floor } = await measure(pair, rounds).finally(() => pair.finish?.());
  console.log(`${pair.subject.label}: ${subject.toFixed(2)} ms`);
  console.log(`${pair.baseline.label}: ${baseline.toFixed(2)} ms`);
  if (pair.floor !== undefined) {
    console.log(`Floor, ${pair.floor.label}: ${floor.toFixed(2)} ms`);
  }
  const met = verdict(...figureFor(target, subject, baseline));
  if (floorTarget === undefined) {
    return met;
  }
  const [what, value, most] = figureFor(floorTarget, subject, floor);
  return verdict(`${what} against the floor`, value, most) && met;
}

async function checkCeiling({ read, most, unit }: Ceiling, folder: string): Promise<boolean> {
  const readings = await read(folder);
  for (const { label, value, isFloor } of readings) {
    console.log(`${isFloor ? "Floor, " : ""}${label}: ${value.toFixed(0)} ${unit}`);
  }
  const ours = readings.filter(({ isFloor }) => !isFloor);
  return verdict("Highest", Math.max(...ours.map(({ value }) => value)), most);
}

/** Prints the result and returns whether the target was met. One that cannot run has not met it. */
async function runBenchmark(benchmark: Benchmark | Ceiling): Promise<boolean> {
  const folder = mkdtempSync(join(tmpdir(), "plugseal-bench-"));
  try {
    return await ("read" in benchmark
      ? checkCeiling(benchmark, folder)
      : compare(benchmark, folder));
  } catch (error) {
    if (!(error instanceof TaskFailure)) {
      throw error;
    }
    console.log(error.message);
    return false;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function run(args: string[]): Promise<number> {
  const names = args.length > 0 ? args : Object.keys(benchmarks);
  const chosen = new Map(names.map((name) => [name, benchmarkNamed(name)]));
  await buildTargets(["cli", "guests"]);
  console.log(`Node ${process.version}, ${cpus()[0]?.model}. Times are medians.`);
  let allMet = true;
  for (const [name, benchmark] of chosen) {
    console.log(`\n[${name}]`);
    allMet = (await runBenchmark(benchmark)) && allMet;
  }
  return allMet ? 0 : 1;
}
