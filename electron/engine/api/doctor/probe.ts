import type { Workspace } from "../../base/workspace.ts";

/** With this flag, `serve` and `hook` only say that they started, and so run no package's code. */
export const PROBE_FLAG = "--probe";

const STARTS = "Plugseal starts for ";

export function probeAnswer({ root }: Workspace): string {
  return `${STARTS}${root}\n`;
}

export function isProbeAnswer(output: string): boolean {
  return output.startsWith(STARTS);
}
