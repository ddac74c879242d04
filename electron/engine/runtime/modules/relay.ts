import { Refusal } from "../../../../shared/failure.ts";
import { builtInNames } from "../../agents/tool-names.ts";
import { type Approved, approvedProgram, type Sealed } from "../../trust/approved.ts";
import { asToolUse, type ResultForm, subjectOf, type ToolInput } from "../calls.ts";
import type { Amendment, Call, Nested } from "../gate.ts";
import type { Relay } from "../programs/guest-channel.ts";
import type { ModuleHost } from "./modules.ts";
import { prepareFile } from "./relay-files.ts";
import { prepareShell } from "./relay-shell.ts";
import type { FileWish, ShellWish, Wish } from "./wire.ts";

function asText(wish: ShellWish | FileWish, value: unknown): string {
  const isBytes = wish.type === "file" && wish.action === "read";
  return isBytes ? Buffer.from(String(value), "base64").toString() : (JSON.stringify(value) ?? "");
}

/** Text for a model cannot stand in for a plugin's data, and what it replaced must not get through. */
function unamended(value: unknown, { output }: Amendment): unknown {
  if (output !== undefined) {
    const message = "A hook replaced the result, so the plugin is not given it.";
    throw new Refusal("denied", message, "Narrow the hook, or disable one of the two.");
  }
  return value;
}

/** Hooks see a relayed operation as a call of the built-in tool that would do the same. */
async function relayedCall(
  known: Approved<Sealed>,
  during: string,
  wish: ShellWish | FileWish,
  host: ModuleHost,
): Promise<Call<unknown>> {
  const { caller, served, policy } = host;
  const { sealed } = approvedProgram(await served.require(known));
  const { tool, input, ...relayed } =
    wish.type === "shell" ? prepareShell(wish, caller, policy) : prepareFile(wish, caller, policy);

  async function rewritten(other: ToolInput): Promise<Call<unknown>> {
    if (other === input) {
      return relayedCall(known, during, wish, host);
    }
    if (wish.type === "shell" && typeof other.command === "string") {
      return relayedCall(known, during, { ...wish, command: other.command, env: {} }, host);
    }
    const message = "A hook rewrote a plugin's own file operation, which it can only stop.";
    throw new Refusal("denied", message, "Narrow the hook, or disable one of the two.");
  }

  const form: ResultForm<unknown> = {
    outcomeOf: (value) => ({ success: true, output: asText(wish, value) }),
    amend: unamended,
  };
  const use = { parts: [sealed.id, tool], otherNames: builtInNames(tool), input };
  return {
    ...relayed,
    subject: subjectOf(sealed, during),
    isNested: true,
    ...asToolUse(form, use, rewritten),
  };
}

/** Does what a module asks of SandboxIO. `during` is the tool that is being called, or "setup". */
export function relayFor(
  sealed: Approved<Sealed>,
  during: string,
  host: ModuleHost,
  nested: Nested,
): Relay {
  return async (sent, signal) => {
    const wish = sent as Wish;
    if (wish.type === "progress") {
      return nested.report(wish.message);
    }
    return nested.perform(() => relayedCall(sealed, during, wish, host), signal);
  };
}
