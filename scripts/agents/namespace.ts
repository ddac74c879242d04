import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readlinkSync } from "node:fs";
import type { AddressInfo, Server } from "node:net";
import { join } from "node:path";
import { type Command, isRoot } from "../programs.ts";
import { TaskFailure } from "../task-failure.ts";

const HOLDER = join(import.meta.dirname, "namespace-holder.cjs");

/** A network that has nothing but its own loopback. */
export interface Namespace {
  /** The command line that runs a command inside. */
  enter(command: string[]): Command;
  /** Has a server of this process listen inside, and resolves to its address there. */
  listen(server: Server): Promise<string>;
  /** Also ends whatever was started inside and still runs. */
  close(): void;
}

function unshare(command: string[]): Command {
  const user = isRoot() ? [] : ["--map-root-user"];
  const script = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';
  return ["unshare", ...user, "--net", "sh", "-c", script, "sh", ...command];
}

/** Why this system cannot make a namespace, if it cannot. */
export function whyNoNamespace(): string | undefined {
  if (process.platform !== "linux") {
    return "These cases run only in a network namespace, which needs Linux.";
  }
  const [program, ...args] = unshare(["true"]);
  const { status, stderr, error } = spawnSync(program, args, { encoding: "utf8" });
  return status === 0
    ? undefined
    : "These cases run only in a network namespace, which needs unshare, ip, and root or user " +
        `namespaces: ${error?.message ?? stderr.trim()}`;
}

function networkOf(pid: number | string): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/ns/net`);
  } catch {
    // The process has ended, or is another user's.
    return undefined;
  }
}

function endAllIn(network: string): void {
  for (const pid of readdirSync("/proc").filter((name) => networkOf(name) === network)) {
    try {
      process.kill(Number(pid), "SIGKILL");
    } catch {
      // It ended meanwhile.
    }
  }
}

export async function openNamespace(): Promise<Namespace> {
  const [program, ...args] = unshare([process.execPath, HOLDER]);
  const holder = spawn(program, args, {
    env: { PATH: process.env.PATH },
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  await Promise.race([once(holder, "message"), once(holder, "exit")]);
  const network = networkOf(String(holder.pid));
  if (network === undefined || network === networkOf(process.pid)) {
    throw new TaskFailure(whyNoNamespace() ?? "The network namespace did not open.");
  }
  const user = isRoot() ? [] : ["--user", "--preserve-credentials"];
  const servers: Server[] = [];
  let asked: Promise<unknown> = Promise.resolve();

  async function listen(server: Server): Promise<string> {
    holder.send("listen");
    const [, socket] = await once(holder, "message");
    await once(server.listen(socket), "listening");
    servers.push(server);
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  return {
    enter: (command) => ["nsenter", `--target=${holder.pid}`, ...user, "--net", "--", ...command],
    listen(server) {
      // One at a time, or two servers would take the same answer.
      const address = asked.then(() => listen(server));
      asked = address;
      return address;
    },
    close() {
      // Once the holder has gone, another namespace may have been given the same number.
      if (networkOf(String(holder.pid)) === network) {
        endAllIn(network);
      }
      for (const server of servers) {
        server.close();
      }
    },
  };
}
