import { createInterface } from "node:readline";

/** For a guest that runs a plugin's JavaScript. It hears each of the host's lines, and ends with it. */
export function serveHost(onLine: (line: string) => void): void {
  // What a plugin prints goes to the log, where it cannot be mistaken for an answer.
  process.stdout.write = process.stderr.write.bind(process.stderr);
  // In Electron it stays, so that a plugin that starts `process.execPath` gets Node and no window.
  if (process.versions.electron === undefined) {
    delete process.env.ELECTRON_RUN_AS_NODE;
  }
  createInterface({ input: process.stdin })
    .on("line", onLine)
    .on("close", () => process.exit());
}
