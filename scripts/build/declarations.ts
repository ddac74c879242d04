import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ROOT } from "../paths.ts";
import { TaskFailure } from "../task-failure.ts";

const TSC = join(ROOT, "node_modules", "typescript", "bin", "tsc");
const IMPORT = /(?<=^(?:import|export|\}).* from "|\bimport\(")[^"]+(?=")/gm;

/** Writes `index.d.cts` and the declarations that it reaches. Both ESM and CJS can import them. */
export function writeSdkDeclarations(folder: string): void {
  const emitted = mkdtempSync(join(tmpdir(), "plugseal-types-"));
  try {
    execFileSync(process.execPath, [TSC, "-p", "tsconfig.sdk.json", "--outDir", emitted], {
      cwd: ROOT,
      stdio: "inherit",
    });
    copyReachable(emitted, join(folder, "types"));
    writeFileSync(join(folder, "index.d.cts"), 'export * from "./types/electron/sdk.cjs";\n');
  } finally {
    rmSync(emitted, { recursive: true, force: true });
  }
}

function copyReachable(from: string, to: string): void {
  // The loop also visits what is added on the way.
  const modules = new Set([join("electron", "sdk")]);
  for (const module of modules) {
    const text = readFileSync(join(from, `${module}.d.ts`), "utf8").replace(IMPORT, (specifier) => {
      if (!specifier.startsWith(".")) {
        throw new TaskFailure(
          `The SDK's types reach "${specifier}" through ${module}.ts, and its users may not have that package.\n` +
            "Move the types that the SDK needs into a module without that import.",
        );
      }
      const path = specifier.replace(/\.ts$/, "");
      modules.add(join(dirname(module), path));
      return `${path}.cjs`;
    });
    mkdirSync(join(to, dirname(module)), { recursive: true });
    writeFileSync(join(to, `${module}.d.cts`), text);
  }
}
