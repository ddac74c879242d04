import { TaskFailure } from "./task-failure.ts";

interface Task {
  /** Resolves to the exit code. */
  run(args: string[]): Promise<number>;
}

const tasks: Record<string, () => Promise<Task>> = {
  build: () => import("./tasks/build.ts"),
  runtime: () => import("./tasks/runtime.ts"),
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
