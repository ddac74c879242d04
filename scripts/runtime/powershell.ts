import { join } from "node:path";
import { condaForgeFolder } from "./conda-forge.ts";

const POWERSHELL = {
  label: "PowerShell 7.6.6",
  name: "pwsh-7.6.6",
  spec: "powershell=7.6.6=hfc2019e_0",
  sha256: "16d4f1c76bfb085a4671962883d5e0758d6e7bc89dfe5aeac6ca3d7382d1c763",
  pick: (contents: string): string => join(contents, "powershell"),
};

/** The folder of the pinned `pwsh`. It is the build for Linux: Wine 8 cannot run the other. */
export function powershellFolder(): string {
  return condaForgeFolder(POWERSHELL);
}
