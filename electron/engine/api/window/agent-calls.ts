import { plugsealHome } from "../../base/home.ts";
import { listenForQuestions } from "../../runtime/gateway/dialog-socket.ts";
import type { Question } from "./question.ts";

/** Takes the questions of gateways whose clients cannot ask. Resolves to the function that stops. */
export function answerAgentCalls(
  confirm: (question: Question, signal: AbortSignal) => Promise<boolean>,
): Promise<() => void> {
  return listenForQuestions(plugsealHome(), (question, signal) =>
    confirm({ ...question, action: "agent-call" }, signal),
  );
}
