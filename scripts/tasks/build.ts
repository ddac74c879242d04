import { ALL_TARGETS, buildTargets, type TargetName } from "../build/targets.ts";
import { TaskFailure } from "../task-failure.ts";

function targetNamed(name: string): TargetName {
  const target = ALL_TARGETS.find((candidate) => candidate === name);
  if (target === undefined) {
    throw new TaskFailure(`There is no target "${name}". Targets: ${ALL_TARGETS.join(", ")}.`);
  }
  return target;
}

export async function run(args: string[]): Promise<number> {
  const names = args.length > 0 ? args.map(targetNamed) : ALL_TARGETS;
  await buildTargets(names);
  console.log(`Built ${names.map((name) => `dist/${name}`).join(", ")}.`);
  return 0;
}
