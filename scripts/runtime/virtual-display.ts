import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

// Xvfb picks a free number, and prints it on standard output once it is ready.
const XVFB = "-displayfd 1 -screen 0 1920x1200x24 -nolisten tcp -noreset".split(" ");

export interface Display {
  /** What a process needs in its environment to open a window there. */
  env: Record<string, string>;
  stop(): Promise<void>;
}

/**
 * Windows on one display compete for the keyboard focus and the clipboard, so on Linux each worker
 * has a virtual one. Other systems have only the desktop.
 */
export async function startDisplay(): Promise<Display> {
  if (process.platform !== "linux") {
    return { env: {}, stop: async () => undefined };
  }
  const server = spawn("Xvfb", XVFB, { stdio: ["ignore", "pipe", "pipe"] });
  let log = "";
  server.stderr.on("data", (chunk: Buffer) => {
    log += chunk;
  });
  await once(server, "spawn");
  const closed = once(server, "close");

  async function stop(): Promise<void> {
    server.kill();
    await closed;
  }

  for await (const number of createInterface(server.stdout)) {
    return { env: { DISPLAY: `:${number}` }, stop };
  }
  await closed;
  throw new Error(`Xvfb did not start:\n${log}`);
}
