import { onTestFinished } from "vitest";
import type { Workspace } from "../engine/base/workspace.ts";
import { programCommandCall } from "../engine/runtime/providers/program.ts";
import { Runtime } from "../engine/runtime/runtime.ts";
import { type CortexPackage, cortexFolder } from "./cortex.ts";
import { installPackage, open } from "./workspace.ts";

/** Imports and enables a Cortex package, and by default trusts its native code. */
export async function installProgram(
  workspace: Workspace,
  options: CortexPackage,
  trustCode = true,
) {
  const opened = await open(await cortexFolder(options));
  const consent = { digest: opened.snapshot.digest, boundaries: [], publishers: [], trustCode };
  return installPackage(workspace, opened, consent);
}

/** A runtime with nobody to ask, which is closed when the test ends. */
export function startRuntime(workspace: Workspace) {
  const log: string[] = [];
  const runtime = new Runtime(workspace, { onLog: (id, line) => log.push(`${id}: ${line}`) });
  onTestFinished(() => runtime.close());

  async function command(id: string, name: string, words: string[] = [], signal?: AbortSignal) {
    const prepare = () => programCommandCall({ kind: "plugin", id }, name)(runtime, words);
    return (await runtime.perform(prepare, async () => undefined, signal)).data as any;
  }

  return { runtime, log, command };
}
