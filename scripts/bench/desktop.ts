import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { buildTargets } from "../build/targets.ts";
import type { Command } from "../programs.ts";
import { hasDisplay } from "../runtime/display.ts";
import { findElectron } from "../runtime/electron.ts";
import { requireSystemPackages } from "../runtime/system-packages.ts";
import type { Project } from "./project.ts";

const GIVE_UP_MS = 60_000;
const DISPLAY_VARIABLES = ["DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"];

/** What a window needs: the variables to start it with, and the servers that they name. */
export interface Desktop {
  env: Record<string, string>;
  close(): void;
}

let built: Promise<unknown> | undefined;

function ownDisplay(): Desktop {
  const set = Object.entries(process.env).filter(([name]) => DISPLAY_VARIABLES.includes(name));
  return { env: Object.fromEntries(set) as Desktop["env"], close: () => undefined };
}

async function virtualDisplay(): Promise<Desktop> {
  await requireSystemPackages(findElectron(), ["Xvfb"]);
  // Xvfb picks a free display, and writes its number to the given descriptor.
  const args = ["-displayfd", "3", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"];
  const xvfb = spawn("Xvfb", args, { stdio: ["ignore", "ignore", "ignore", "pipe"] });
  process.once("exit", () => xvfb.kill());
  const [number] = await once(xvfb.stdio[3] as Readable, "data");
  return { env: { DISPLAY: `:${String(number).trim()}` }, close: () => xvfb.kill() };
}

/** Builds the app, and gives the project a display. GitHub and npm are an empty loopback server. */
export async function openDesktop(project: Project): Promise<Desktop> {
  built ??= buildTargets(["app", "renderer"]);
  await built;
  const display = hasDisplay() ? ownDisplay() : await virtualDisplay();
  const server = createServer((_request, response) => response.writeHead(404).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const nowhere = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    env: {
      ...project.env,
      ...display.env,
      PLUGSEAL_GITHUB_API: nowhere,
      PLUGSEAL_GITHUB_RAW: nowhere,
      npm_config_registry: nowhere,
    },
    close(): void {
      server.close();
      display.close();
    },
  };
}

export interface Running {
  /** The next line of JSON that its probe prints. */
  next(): Promise<unknown>;
  closed: Promise<unknown>;
}

export function startElectron([program, ...args]: Command, env: Desktop["env"]): Running {
  const child = spawn(program, args, { env, timeout: GIVE_UP_MS });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const log = text(child.stderr);
  return {
    async next(): Promise<unknown> {
      const { done, value } = await lines.next();
      if (done) {
        throw new Error(`Electron ended before its page was ready:\n${await log}`);
      }
      return JSON.parse(value);
    },
    closed: once(child, "close"),
  };
}
