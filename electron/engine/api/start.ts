import { plugsealHome } from "../base/home.ts";
import { allLogPaths } from "../state/change/log-path.ts";

/** Settles whatever a killed Plugseal left half done. Without any, it costs one look at a folder. */
export async function recoverAtStart(): Promise<void> {
  const home = plugsealHome();
  if (allLogPaths(home).length > 0) {
    const { recoverAll } = await import("../state/change/recover.ts");
    await recoverAll(home, (await import("../delivery/followers.ts")).followLedger);
  }
}

/** A desktop launcher gives the app a shorter `PATH` than the one that servers are found on. */
export async function extendPath(): Promise<void> {
  await (await import("../base/process/login-path.ts")).adoptLoginPath();
}
