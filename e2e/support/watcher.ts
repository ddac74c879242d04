import type { App } from "./app.ts";

const QUIET_MS = 300;

/**
 * Leaves the watcher as the only thing that could notice the next edit. Otherwise a check that
 * was already due, or the one that runs when the window gets the focus, would pass for it.
 */
export async function leaveToWatcher({ electron, page }: App): Promise<void> {
  await electron.evaluate(({ BrowserWindow }) => {
    BrowserWindow.getAllWindows()[0]!.removeAllListeners("focus");
  });
  await page.evaluate(async (quietMs) => {
    let sawState = true;
    const unsubscribe = (window as any).plugseal.subscribe(() => {
      sawState = true;
    });
    while (sawState) {
      sawState = false;
      await new Promise((resolve) => setTimeout(resolve, quietMs));
    }
    unsubscribe();
  }, QUIET_MS);
}
