/**
 * The first process inside bubblewrap. A mount can close only what is there already, so the warden
 * starts the code and answers each of its calls that could make or change configuration.
 * It has the code's mounts and no more rights. Nothing inside can end it, and all ends with it.
 */
import { spawn } from "node:child_process";
import { closeSync, readFileSync, writeSync } from "node:fs";
import { constants } from "node:os";
import { Configuration } from "../configuration.ts";
import { exit, listen, nextRequest, reap } from "./kernel.ts";
import type { Orders } from "./orders.ts";
import { serve } from "./serve.ts";

const NOT_STARTED = 126;

function giveUp({ message }: Error): never {
  writeSync(2, `Plugseal could not run this confined: ${message}\n`);
  exit(NOT_STARTED);
}

async function main(): Promise<void> {
  const ordersAt = Number(process.argv[2]);
  const { command, args, cwd, env, guarded }: Orders = JSON.parse(readFileSync(ordersAt, "utf8"));
  closeSync(ordersAt);
  const configuration = new Configuration(guarded);
  // The code gets these itself, with its group. The last would open Node's debugger.
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM", "SIGUSR1"]) {
    process.on(signal, () => {});
  }
  const listener = listen();
  // Orphans become this process's children, and Node collects only those that it started.
  process.on("SIGCHLD", () => {
    const status = reap(child.pid);
    if (status !== undefined) {
      exit(status);
    }
  });
  const child = spawn(command, args, { cwd, env, stdio: "inherit" });
  child.on("error", giveUp);
  child.on("exit", (status, signal) =>
    exit(status ?? 128 + constants.signals[signal ?? "SIGKILL"]),
  );
  for (;;) {
    const request = await nextRequest(listener);
    if (request !== undefined) {
      serve(listener, request, configuration);
    }
  }
}

main().catch(giveUp);
