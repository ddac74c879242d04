import { delimiter, join } from "node:path";
import { isOnPath } from "../programs.ts";
import { condaForgeFolder, condaForgeHasRuntime } from "./conda-forge.ts";

const UV = {
  label: "uv 0.12.21",
  name: "uv-0.12.21",
  spec: "uv=0.12.21=h841d291_0",
  sha256: "89dae92f8e08497e363634fb3906c62a2b09c8831845ad724a1d1e7a13acfdde",
  pick: (contents: string): string => join(contents, "bin"),
};

/** A PATH that begins with the pinned uv. Where that cannot be had, the tests take any or skip. */
export function pathWithUv(): string | undefined {
  const { PATH } = process.env;
  const canFetch = condaForgeHasRuntime() && isOnPath("micromamba");
  return canFetch ? `${condaForgeFolder(UV)}${delimiter}${PATH}` : PATH;
}
