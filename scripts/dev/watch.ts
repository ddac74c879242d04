import { build, type Rolldown } from "vite";
import { type TargetName, targets } from "../build/targets.ts";

/** Builds a target now and after every edit. Resolves once each bundle has been built. */
export async function watchTarget(name: TargetName, onRebuilt: () => void): Promise<void> {
  for (const bundle of targets[name].bundles()) {
    const config = { ...bundle, build: { ...bundle.build, watch: {}, sourcemap: true } };
    const watcher = (await build(config)) as Rolldown.RolldownWatcher;
    await new Promise<void>((built) => {
      let onBuilt: () => void = built;
      watcher.on("event", ({ code }) => {
        if (code === "BUNDLE_END") {
          onBuilt();
          onBuilt = onRebuilt;
        }
      });
    });
  }
}
