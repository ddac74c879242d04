import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { buildTargets } from "../build/targets.ts";
import type { Command } from "../programs.ts";
import { hasDisplay } from "../runtime/display.ts";
import { findElectron } from "../runtime/electron.ts";
import { requireSystemPackages } from "../runtime/system-packages.ts";
import { type Display, startDisplay } from "../runtime/virtual-display.ts";
import type { Project } from "./project.ts";

const GIVE_UP_MS = 60_000;
const DISPLAY_VARIABLES = ["DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"];

/** What a window needs: the variables to start it with, and the servers that they name. */
export interface Desktop {
  env: Record<string, string>;
  close(): void;
}

let built: Promise<unknown> | undefined;

async function openDisplay(): Promise<Display> {
  if (hasDisplay()) {
    const set = Object.entries(process.env).filter(([name]) => DISPLAY_VARIABLES.includes(name));
    return { env: Object.fromEntries(set) as Display["env"], stop: async () => undefined };
  }
  await requireSystemPackages(findElectron(), ["Xvfb"]);
  const display = await startDisplay();
  process.once("exit", display.stop);
  return display;
}

/** Builds the app, and gives the project a display. GitHub and npm are an empty loopback server. */
export async function openDesktop(project: Project): Promise<Desktop> {
  built ??= buildTargets(["app", "renderer"]);
  await built;
  const display = await openDisplay();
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
      void display.stop();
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
