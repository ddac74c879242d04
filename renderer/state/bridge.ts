import type { Bridge, CallInput, CallName, CallResults, Outcome } from "../../shared/ipc.ts";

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
