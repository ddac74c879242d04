import { plugsealHome } from "../../base/home.ts";
import { allLogPaths } from "./log-path.ts";

/** Settles whatever a killed Plugseal left half done. Without any, it costs one look at a folder. */
export async function recoverAtStart(): Promise<void> {
  const home = plugsealHome();
  if (allLogPaths(home).length > 0) {
    await (await import("./recover.ts")).recoverAll(home);
  }
}
