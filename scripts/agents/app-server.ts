import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { TaskFailure } from "../task-failure.ts";
import type { Sandbox } from "./sandbox.ts";

/** Starts `codex app-server`, through which Codex's own interfaces work, for one request. */
export async function askCodex<Result>(
  sandbox: Sandbox,
  method: string,
  params: object,
): Promise<Result> {
  const [program, ...args] = sandbox.clientCommand(["app-server"]);
  const server = spawn(program, args, { cwd: sandbox.project, stdio: ["pipe", "pipe", "ignore"] });
  const ended = once(server, "close");
  const send = (message: object): boolean => server.stdin.write(`${JSON.stringify(message)}\n`);

  send({ id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } });
  try {
    for await (const line of createInterface({ input: server.stdout })) {
      const { id, result, error } = JSON.parse(line);
      if (error !== undefined) {
        throw new TaskFailure(`Codex refused ${method}: ${error.message}`);
      }
      if (id === 1) {
        send({ method: "initialized" });
        send({ id: 2, method, params });
      } else if (id === 2) {
        return result;
      }
    }
    throw new TaskFailure(`Codex ended without answering ${method}.`);
  } finally {
    server.stdin.end();
    server.stdout.resume();
    await ended;
  }
}
