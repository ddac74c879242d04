/** The process of a caller's modules. It holds the whole set, and ends with its host. */
import { serveHost } from "../../programs/serve-host.ts";
import { MAX_LOG_LINE_LENGTH, type RelayAnswer } from "../../programs/wire.ts";
import type { ModuleRequest } from "../wire.ts";
import { takeAnswer, tellHost } from "./host.ts";
import { PluginSet } from "./plugin-set.ts";
import { reasonOf } from "./unsupported.ts";

let plugins: PluginSet | undefined;

function answer(request: ModuleRequest): unknown {
  switch (request.method) {
    case "open":
      plugins = new PluginSet(request.surroundings, request.builtIn);
      return undefined;
    case "import":
      return plugins?.import(request.owner, request.files, request.entry);
    case "setup":
      return plugins?.setup(request.owner, request.options);
    case "list":
      return plugins?.registered();
    case "call":
      return plugins?.call(request.tool, request.input);
  }
}

async function receive(line: string): Promise<void> {
  const message: RelayAnswer | (ModuleRequest & { id: number }) = JSON.parse(line);
  if ("ticket" in message) {
    takeAnswer(message);
    return;
  }
  const { id } = message;
  try {
    tellHost({ id, result: (await answer(message)) ?? {} });
  } catch (thrown) {
    tellHost({ id, error: reasonOf(thrown).slice(0, MAX_LOG_LINE_LENGTH) });
  }
}

// One plugin's stray timer or promise must not end the others.
process.on("uncaughtException", (thrown) => {
  tellHost({ log: `Uncaught: ${thrown?.stack ?? thrown}`.slice(0, MAX_LOG_LINE_LENGTH) });
});
serveHost(receive);
