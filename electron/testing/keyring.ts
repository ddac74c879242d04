import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";

const START_TIMEOUT_MS = 20_000;

export interface Keyring {
  /** What a process needs in its environment to reach this keyring. */
  env: { DBUS_SESSION_BUS_ADDRESS: string };
  stop(): Promise<void>;
}

/** It names no service folders, so the bus can start nothing by itself. */
function busConfig(address: string): string {
  return `<busconfig>
  <type>session</type>
  <listen>${address}</listen>
  <policy context="default">
    <allow send_destination="*"/>
    <allow receive_sender="*"/>
    <allow own="*"/>
  </policy>
</busconfig>`;
}

async function waitForName(name: string, env: NodeJS.ProcessEnv): Promise<void> {
  const ping = ["--session", "--print-reply", `--dest=${name}`, "/"];
  const deadline = Date.now() + START_TIMEOUT_MS;
  for (;;) {
    try {
      await promisify(execFile)("dbus-send", [...ping, "org.freedesktop.DBus.Peer.Ping"], { env });
      return;
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await delay(25);
    }
  }
}

/** A real, unlocked GNOME Keyring on a bus of its own. It keeps its files under `home`. */
export async function startKeyring(home: string): Promise<Keyring> {
  // Not under `home`, because a socket's path must be short.
  const folder = mkdtempSync(join(tmpdir(), "plugseal-bus-"));
  const bus = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(folder, "bus")}` };
  const env = { ...bus, PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: folder };
  const children: ChildProcess[] = [];

  async function start(program: string, args: string[], input?: string): Promise<void> {
    const child = spawn(program, args, { env, stdio: ["pipe", "ignore", "ignore"] });
    await once(child, "spawn");
    children.unshift(child);
    child.stdin.end(input);
  }

  async function stop(): Promise<void> {
    for (const child of children.splice(0)) {
      if (child.kill("SIGKILL")) {
        await once(child, "exit");
      }
    }
    rmSync(folder, { recursive: true, force: true });
  }

  try {
    const config = join(folder, "bus.conf");
    writeFileSync(config, busConfig(bus.DBUS_SESSION_BUS_ADDRESS));
    await start("dbus-daemon", ["--nofork", `--config-file=${config}`]);
    await waitForName("org.freedesktop.DBus", env);
    const unlock = ["--foreground", "--unlock", "--components=secrets"];
    await start("gnome-keyring-daemon", unlock, "password");
    await waitForName("org.freedesktop.secrets", env);
  } catch (error) {
    await stop();
    throw error;
  }
  return { env: bus, stop };
}
