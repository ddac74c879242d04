/**
 * The first process inside bubblewrap. A mount can close only what is there already, so the warden
 * starts the code and answers each of its calls that could make or change configuration.
 * It has the code's mounts and no more rights. Nothing inside can end it, and all ends with it.
 */
import { closeSync, readFileSync, writeSync } from "node:fs";
import { constants } from "node:os";
import { Configuration } from "../configuration.ts";
import { runJobs } from "./jobs.ts";
import { exit, listen, nextRequest, reap, withholdOpenFiles } from "./kernel.ts";
import { STATUS_AT } from "./messages.ts";
import type { Orders } from "./orders.ts";
import { serve } from "./serve.ts";

const NOT_STARTED = 126;

function giveUp({ message }: Error): never {
  writeSync(2, `Plugseal could not run this confined: ${message}\n`);
  exit(NOT_STARTED);
}

function runOnce({ command, args, cwd, env, stay }: Orders): void {
  // A kept warden does without it, and a hook is waiting for its start.
  const { spawn } = process.getBuiltinModule("node:child_process");
  let isOver = false;

  function collect(known?: number): void {
    // Orphans become this process's children, and Node collects only those that it started.
    const { ended, isAlone } = reap();
    const status = known ?? ended.get(child.pid ?? 0);
    if (status !== undefined && !isOver) {
      isOver = true;
      if (stay === undefined) {
        exit(status);
      }
      writeSync(STATUS_AT, `${status}\n`);
    }
    if (isOver && isAlone) {
      exit(0);
    }
  }

  process.on("SIGCHLD", () => collect());
  const child = spawn(command, args, { cwd, env, stdio: "inherit" });
  child.on("error", giveUp);
  child.on("exit", (status, signal) =>
    collect(status ?? 128 + constants.signals[signal ?? "SIGKILL"]),
  );
}

async function main(): Promise<void> {
  const ordersAt = Number(process.argv[2]);
  const orders: Orders = JSON.parse(readFileSync(ordersAt, "utf8"));
  closeSync(ordersAt);
  const configuration = new Configuration(orders.guarded);
  // The code gets these itself, with its group. The last would open Node's debugger.
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM", "SIGUSR1"]) {
    process.on(signal, () => {});
  }
  withholdOpenFiles();
  const listener = listen();
  if (orders.stay === "kept") {
    runJobs(orders.env);
  } else {
    runOnce(orders);
  }
  for (;;) {
    const request = await nextRequest(listener);
    if (request !== undefined) {
      serve(listener, request, configuration);
    }
  }
}

main().catch(giveUp);
