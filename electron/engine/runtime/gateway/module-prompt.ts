import type { ReadResourceResult, Resource } from "@modelcontextprotocol/server";
import { Refusal } from "../../../../shared/failure.ts";
import { untrusted } from "../../delivery/untrusted.ts";
import { BUILT_IN_OWNER } from "../modules/built-ins.ts";
import type { ModuleSet } from "../modules/modules.ts";
import { promptOf } from "../modules/offer.ts";
import type { Runtime } from "../runtime.ts";

export const PROMPT_URI = "plugseal://prompt";

export const PROMPT_RESOURCE: Resource = {
  uri: PROMPT_URI,
  name: "prompt",
  description: "The prompt that the approved plugins have composed.",
  mimeType: "text/plain",
};

/** The prompt that the caller's modules compose, as a client is given it. */
export function composedPrompt(set: ModuleSet, { caller }: Runtime): string {
  return untrusted(BUILT_IN_OWNER, promptOf(set, caller.root));
}

export async function readPrompt(
  runtime: Runtime,
  signal: AbortSignal,
): Promise<ReadResourceResult> {
  const set = await runtime.modules.current(signal);
  if (set === undefined) {
    const message = "No approved plugin composes a prompt.";
    throw new Refusal("not-found", message, "List the resources again.");
  }
  return { contents: [{ uri: PROMPT_URI, text: composedPrompt(set, runtime) }] };
}
