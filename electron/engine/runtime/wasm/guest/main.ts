/** The sandbox's process. It holds one instance of one module, and ends at the first failure. */
import { setFlagsFromString } from "node:v8";
import { type HostMessage, MAX_LOG_LINE_LENGTH } from "../../programs/wire.ts";
import { SandboxedInstance, type SandboxLoad } from "./instance.ts";
import { receiveLine, send } from "./pipes.ts";

let instance: SandboxedInstance | undefined;

function answer(message: HostMessage<SandboxLoad>): unknown {
  if (message.method === "load") {
    instance ??= new SandboxedInstance(message.load, (log) => send({ log }));
    return {};
  }
  return instance?.call(message);
}

function serve(): void {
  for (let line = receiveLine(); line !== undefined; line = receiveLine()) {
    const message: HostMessage<SandboxLoad> = JSON.parse(line);
    try {
      send({ id: message.id, result: answer(message) });
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      send({ id: message.id, error: reason.slice(0, MAX_LOG_LINE_LENGTH) });
      return;
    }
  }
}

// Only the baseline compiler. The optimising one has no bound on its time or memory, and a call's
// fuel is spent before it would pay off. As options of the process, these would slow its start.
setFlagsFromString("--no-wasm-dynamic-tiering");
setFlagsFromString("--no-wasm-tier-up");
serve();
