import type { CallAnswer, CallQuestion } from "../../../shared/runtime.ts";
import { plugsealHome } from "../base/home.ts";
import { listenForQuestions } from "../runtime/gateway/dialog-socket.ts";

/** Takes the questions of gateways whose clients cannot ask. Resolves to the function that stops. */
export function answerAgentCalls(
  confirm: (question: CallQuestion, signal: AbortSignal) => Promise<CallAnswer>,
): Promise<() => void> {
  return listenForQuestions(plugsealHome(), confirm);
}
