import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { validatorPlugin } from "./scripts/build/validator-plugin.ts";

export default defineConfig({
  plugins: [validatorPlugin()],
  test: {
    include: ["{electron,renderer,shared,scripts}/**/*.test.ts"],
    globalSetup: ["./scripts/build/before-tests.ts"],
    setupFiles: ["./electron/testing/setup.ts"],
    testTimeout: 60_000,
    // Many tests wait for a process or a deadline, and the extra worker uses that time.
    maxWorkers: availableParallelism() + 1,
    // Loading the engine afresh for every file took a third of the run. Tests undo what they change.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
  },
});
