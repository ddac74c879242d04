import type { Workspace } from "../../base/workspace.ts";

/** With this flag, `serve` and `hook` only say that they started, and so run no package's code. */
export const PROBE_FLAG = "--probe";

export function probeAnswer({ root }: Workspace): string {
  return `Plugseal starts for ${root}\n`;
}
