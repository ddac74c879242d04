import { join } from "node:path";
import react from "@vitejs/plugin-react";
import type { InlineConfig, Plugin, Rolldown } from "vite";
import { DIST, ROOT } from "../paths.ts";
import { validatorPlugin } from "./validator-plugin.ts";

const COMMON: InlineConfig = {
  configFile: false,
  envDir: false,
  publicDir: false,
  logLevel: "warn",
};

/** Commander needs this module only for commands that are programs, and loading it takes 2.5 ms. */
const LATE_CHILD_PROCESS: Plugin = {
  name: "late-child-process",
  transform: {
    filter: { id: /commander[\\/]lib[\\/]command\.js$/ },
    handler: (code) =>
      code.replace(/require\('node:child_process'\)/, "{ get spawn() { return $&.spawn; } }"),
  },
};

/** Code for Node or Electron, with its libraries inside. `entries` maps output names to sources. */
export function nodeBundle(
  folder: string,
  entries: Record<string, string>,
  output: Rolldown.OutputOptions = {},
): InlineConfig {
  return {
    ...COMMON,
    root: ROOT,
    plugins: [validatorPlugin(), LATE_CHILD_PROCESS],
    ssr: { noExternal: true },
    build: {
      ssr: true,
      target: "node20",
      outDir: join(DIST, folder),
      emptyOutDir: false,
      rolldownOptions: {
        input: entries,
        // keytar and koffi are native, and find their binaries beside their own files.
        external: ["electron", "keytar", "koffi"],
        // What the CLI loads late, the app may well load at once.
        checks: { ineffectiveDynamicImport: false, pluginTimings: false },
        output: {
          format: "cjs",
          entryFileNames: "[name].cjs",
          // Beside the entry, so that `import.meta.dirname` is the same in every module.
          chunkFileNames: "[name]-[hash].cjs",
          // A lazy `require` spares the start of Node's ES module loader.
          dynamicImportInCjs: false,
          // Less to parse at every start. Names stay, so that a stack trace can be read.
          minify: { compress: true, mangle: false },
          comments: { legal: true, jsdoc: false, annotation: false },
          ...output,
        },
      },
    },
  };
}

export function rendererBundle(): InlineConfig {
  return {
    ...COMMON,
    root: join(ROOT, "renderer"),
    base: "./",
    plugins: [react()],
    build: {
      outDir: join(DIST, "renderer"),
      emptyOutDir: true,
      // The page's content security policy allows no `data:` URL.
      assetsInlineLimit: 0,
      modulePreload: { polyfill: false },
      // In kB. The page is read from disk, so the default, meant for networks, is too low.
      chunkSizeWarningLimit: 1500,
      // V8 then compiles all of it at once, and so has all of it in the cache for the next launch.
      rolldownOptions: { output: { postBanner: "//# allFunctionsCalledOnLoad" } },
    },
  };
}
