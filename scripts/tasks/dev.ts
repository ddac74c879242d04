import { buildTargets } from "../build/targets.ts";
import { DEBUGGING_SWITCH, type RunningApp, startApp } from "../dev/running-app.ts";
import { watchTarget } from "../dev/watch.ts";
import { prepareAppCommand } from "../runtime/app-command.ts";
import { hasDisplay } from "../runtime/display.ts";
import { TaskFailure } from "../task-failure.ts";

// One edit can rebuild several bundles, and should restart the app once.
const SETTLE_MS = 200;

export async function run(args: string[]): Promise<number> {
  if (!hasDisplay()) {
    throw new TaskFailure("There is no display. Set DISPLAY, or use: xvfb-run -a npm run dev");
  }
  const command = await prepareAppCommand([DEBUGGING_SWITCH]);
  let app: RunningApp | undefined;
  let restarting: Promise<void> = Promise.resolve();
  let settling: NodeJS.Timeout | undefined;

  function onQuit(code: number): void {
    if (code === 0) {
      // The watchers would keep this process alive.
      process.exit(0);
    }
    console.log("The app crashed. It starts again after the next edit.");
  }

  async function restart(): Promise<void> {
    await app?.stop();
    console.log("Starting the app.");
    app = startApp([...command, ...args], onQuit);
  }

  function restartSoon(): void {
    clearTimeout(settling);
    settling = setTimeout(() => {
      restarting = restarting.then(restart);
    }, SETTLE_MS);
  }

  // Running a plugin and making one need these.
  await buildTargets(["guests", "templates"]);
  await watchTarget("renderer", () => app?.reload());
  await watchTarget("app", restartSoon);
  restartSoon();
  return 0;
}
