import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build, type InlineConfig, type Rolldown } from "vite";
import { CLI, DIST, ROOT } from "../paths.ts";
import { nodeBundle, rendererBundle } from "./bundles.ts";
import { writeCodeCaches } from "./code-cache.ts";
import { writeSdkDeclarations } from "./declarations.ts";
import { writeTemplates } from "./templates.ts";

interface Target {
  bundles(): InlineConfig[];
  finish?(): void | Promise<void>;
}

// The vault starts it by this name, from the folder of whichever bundle is running.
const KEYRING_PROCESS = { "keyring-process": "electron/engine/state/vault/keyring-process.cjs" };

/** Electron's own `fs` reads an .asar file as a folder, and a package may hold one. */
const PLAIN_FS: Record<string, string> = {
  fs: "original-fs",
  "node:fs": "original-fs",
  "node:fs/promises": "original-fs/promises",
};

/** What runs apart from Plugseal's own thread, as a package's code does. Each is one file. */
const GUESTS: Record<string, string> = {
  sandbox: "electron/engine/runtime/wasm/guest/main.ts",
  native: "electron/engine/runtime/programs/native-guest/main.ts",
  modules: "electron/engine/runtime/modules/guest/main.ts",
  "hosts-proxy": "electron/engine/runtime/confinement/hosts/guests/proxy.ts",
  "hosts-bridge": "electron/engine/runtime/confinement/hosts/guests/bridge.ts",
  "hosts-preload": "electron/engine/runtime/confinement/hosts/guests/preload.ts",
  "hash-thread": "electron/engine/state/hash-thread.ts",
  warden: "electron/engine/runtime/confinement/warden/main.ts",
};

/** Each target owns the folder of its name under dist/. */
export const targets = {
  cli: {
    bundles: () => [
      nodeBundle("cli", { plugseal: "electron/cli/main.ts" }),
      nodeBundle("cli", { "run-command": "electron/cli/run-command.ts" }),
      nodeBundle("cli", { "run-hook": "electron/cli/run-hook.ts" }),
      nodeBundle("cli", KEYRING_PROCESS),
    ],
    finish: () => {
      makeExecutable(CLI);
      writeCodeCaches(join(DIST, "cli"));
    },
  },
  guests: {
    bundles: () =>
      Object.entries(GUESTS).map(([name, source]) =>
        // A plugin's entrypoint is an ES module, which only a real `import()` can load.
        nodeBundle("guests", { [name]: source }, { dynamicImportInCjs: true }),
      ),
  },
  templates: {
    bundles: () => [],
    finish: writeTemplates,
  },
  sdk: {
    bundles: () => [nodeBundle("sdk", { index: "electron/sdk.ts" })],
    finish: () => writeSdkDeclarations(join(DIST, "sdk")),
  },
  app: {
    bundles: () => [
      nodeBundle("app", { main: "electron/app/main.ts" }),
      nodeBundle("app", { "engine-worker": "electron/app/engine-worker.ts" }, { paths: PLAIN_FS }),
      nodeBundle("app", KEYRING_PROCESS),
      // A sandboxed preload script cannot load a second file.
      nodeBundle("app", { preload: "electron/app/preload.ts" }, { codeSplitting: false }),
    ],
  },
  renderer: {
    bundles: () => [rendererBundle()],
  },
} satisfies Record<string, Target>;

export type TargetName = keyof typeof targets;

export const ALL_TARGETS = Object.keys(targets) as TargetName[];

function makeExecutable(script: string): void {
  const code = readFileSync(script, "utf8");
  if (!code.startsWith("#!")) {
    writeFileSync(script, `#!/usr/bin/env node\n${code}`);
  }
  chmodSync(script, 0o755);
}

/** Resolves to the files that went into it. Vite names an asset's from the bundle's root. */
async function buildBundle(bundle: InlineConfig): Promise<string[]> {
  const { output } = (await build(bundle)) as Rolldown.RolldownOutput;
  const fromRoot = (path: string): string => resolve(bundle.root ?? ROOT, path);
  return output.flatMap((file) =>
    file.type === "chunk" ? file.moduleIds : file.originalFileNames.map(fromRoot),
  );
}

/** Resolves to the files that went into the bundles. */
export async function buildTargets(names: TargetName[]): Promise<string[]> {
  const sources: string[] = [];
  const nodeEnvWasSet = process.env.NODE_ENV !== undefined;
  for (const name of names) {
    const target: Target = targets[name];
    rmSync(join(DIST, name), { recursive: true, force: true });
    for (const bundle of target.bundles()) {
      sources.push(...(await buildBundle(bundle)));
    }
    await target.finish?.();
  }
  // Vite sets it to "production", which the tests and the app would inherit.
  if (!nodeEnvWasSet) {
    delete process.env.NODE_ENV;
  }
  return sources;
}
