/** The process of a plugin's native code. It holds one module, and ends with its host. */

import { inspect } from "node:util";
import { serveHost } from "../serve-host.ts";
import { guestLine, type HostMessage, MAX_LOG_LINE_LENGTH } from "../wire.ts";
import { callPlugin, loadPlugin, type NativeLoad, type NativePlugin } from "./plugin.ts";

const writeToHost = process.stdout.write.bind(process.stdout);

let plugin: NativePlugin | undefined;

async function answer(message: HostMessage<NativeLoad>): Promise<unknown> {
  if (message.method === "load") {
    plugin ??= await loadPlugin(message.load);
    return {};
  }
  return plugin && callPlugin(plugin, message);
}

async function reply(line: string): Promise<void> {
  const message: HostMessage<NativeLoad> = JSON.parse(line);
  const { id, method } = message;
  try {
    writeToHost(guestLine({ id, result: await answer(message) }));
  } catch (thrown) {
    const what = method === "load" ? "The plugin did not load" : "Plugin request failed";
    const reason = thrown instanceof Error ? thrown.message : inspect(thrown);
    writeToHost(guestLine({ id, error: `${what}: ${reason}`.slice(0, MAX_LOG_LINE_LENGTH) }));
  }
}

serveHost(reply);
