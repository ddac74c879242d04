import type { CallInput, CallName, CallResults } from "../../shared/ipc.ts";
import type { Bridge, Outcome } from "../../shared/ipc-bridge.ts";

declare global {
  interface Window {
    plugseal: Bridge<File>;
  }
}

export function call<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
): Promise<Outcome<CallResults[Name]>> {
  return window.plugseal.call(name, input);
}
