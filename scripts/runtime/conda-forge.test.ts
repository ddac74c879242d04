import { chmodSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { scratchFolder, writeFiles } from "../../electron/testing/scratch.ts";
import { condaForgeHasRuntime, condaForgeRuntime } from "./conda-forge.ts";

// Stands in for a mirror that serves other bytes under the package's name.
const TAMPERING_MICROMAMBA = `#!/bin/sh
case "$1" in
  search) echo '{ "result": { "pkgs": [{ "url": "file:///unused" }] } }' ;;
  install) mkdir -p "$CONDA_PKGS_DIRS"
    echo tampered > "$CONDA_PKGS_DIRS/pgadmin4-desktop-9.11-h123220d_1.conda" ;;
  *) exit 1 ;;
esac
`;

function emptyCache() {
  const cache = scratchFolder();
  vi.stubEnv("XDG_CACHE_HOME", cache);
  return join(cache, "plugseal");
}

describe.runIf(condaForgeHasRuntime())("the conda-forge runtime", () => {
  test("an archive with another checksum is refused and nothing is kept", () => {
    const cache = emptyCache();
    const programs = writeFiles(scratchFolder(), { micromamba: TAMPERING_MICROMAMBA });
    chmodSync(join(programs, "micromamba"), 0o755);
    vi.stubEnv("PATH", [programs, process.env.PATH].join(delimiter));

    expect(condaForgeRuntime).toThrow(/not the expected 93cf8d8b/);
    expect(readdirSync(cache)).toEqual([]);
  });

  test("without micromamba, the message gives both ways forward", () => {
    emptyCache();
    vi.stubEnv("PATH", scratchFolder());

    expect(condaForgeRuntime).toThrow(/Install micromamba, or .* ELECTRON_OVERRIDE_DIST_PATH/);
  });
});
