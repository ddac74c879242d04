/** Runs outside the sandbox. It starts the confined command, is its proxy, and ends as it does. */
import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, readFileSync, writeSync } from "node:fs";
import { type AddressInfo, Server } from "node:net";
import { constants } from "node:os";
import type { Writable } from "node:stream";
import type { Plan } from "../command.ts";
import { createProxy } from "../proxy.ts";
import { LOOPBACK, proxyVariables } from "../variables.ts";

const [ERRORS, PLAN] = [2, 3];

const plan: Plan = JSON.parse(readFileSync(PLAN, "utf8"));
closeSync(PLAN);

/** Not through `process.stderr`, which would make the pipe non-blocking for the code too. */
function report(line: string): void {
  try {
    writeSync(ERRORS, `${line}\n`);
  } catch {
    // Nobody is reading.
  }
}

function start(args: string[], env: Record<string, string>, more: "ipc"[]): ChildProcess {
  const pipes = plan.inputs.map(() => "pipe" as const);
  const stdio = [0, 1, 2, ...pipes, ...more];
  const child = spawn(plan.command, args, { cwd: plan.cwd, env, stdio });
  for (const [index, input] of plan.inputs.entries()) {
    const pipe = child.stdio[3 + index] as Writable;
    pipe.on("error", () => {}).end(input, "base64", () => pipe.destroy());
  }
  return child.once("exit", (code, signal) => {
    process.exit(signal === null ? code : 128 + constants.signals[signal]);
  });
}

const proxy = createProxy({ allowed: plan.allowed, env: process.env }, report);

if (plan.isBridged) {
  start(plan.args, plan.env, ["ipc"]).once("message", (_, port) => {
    if (port instanceof Server) {
      proxy.listen(port);
    }
  });
} else {
  proxy.listen(0, LOOPBACK, () => {
    const { port } = proxy.address() as AddressInfo;
    const args = ["-D", `PROXY=localhost:${port}`, ...plan.args];
    start(args, { ...plan.env, ...proxyVariables(port) }, []);
  });
}
