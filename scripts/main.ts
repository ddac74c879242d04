import { TaskFailure } from "./task-failure.ts";

interface Task {
  /** Resolves to the exit code. */
  run(args: string[]): Promise<number>;
}

const tasks: Record<string, () => Promise<Task>> = {
  agents: () => import("./tasks/agents.ts"),
  bench: () => import("./tasks/bench.ts"),
  build: () => import("./tasks/build.ts"),
  dev: () => import("./tasks/dev.ts"),
  slow: () => import("./tasks/slow.ts"),
  fuzz: () => import("./tasks/fuzz.ts"),
  install: () => import("./tasks/install.ts"),
  package: () => import("./tasks/package.ts"),
  prepare: () => import("./tasks/prepare.ts"),
  runtime: () => import("./tasks/runtime.ts"),
  start: () => import("./tasks/start.ts"),
  test: () => import("./tasks/test.ts"),
  validate: () => import("./tasks/validate.ts"),
  windows: () => import("./tasks/windows.ts"),
};

const [name = "", ...args] = process.argv.slice(2);

try {
  const load = tasks[name];
  if (load === undefined) {
    throw new TaskFailure(`There is no task "${name}". Tasks: ${Object.keys(tasks).join(", ")}.`);
  }
  const task = await load();
  process.exitCode = await task.run(args);
} catch (error) {
  if (!(error instanceof TaskFailure)) {
    throw error;
  }
  console.error(error.message);
  process.exitCode = 1;
}
