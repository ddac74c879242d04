import { app, type BrowserWindow } from "electron";
import { answerAgentCalls } from "../engine/api/agent-calls.ts";
import { toFailure } from "../engine/api/failures.ts";
import { choose, showFailure } from "./dialogs.ts";

/** Asks about a gateway's call when its client cannot. The app works on if it cannot listen. */
export async function answerGateways(window: BrowserWindow): Promise<void> {
  try {
    const stop = await answerAgentCalls((question, signal) =>
      choose(window, { ...question, action: "agent-call" }, signal),
    );
    app.once("will-quit", stop);
  } catch (error) {
    const { code, message } = toFailure(error);
    await showFailure(window, {
      code,
      message: "Plugseal cannot ask you about your agents' calls.",
      hint: `${message}\n\nFix that and restart Plugseal. Until then, a call that needs your yes is refused, unless the agent can ask you itself.`,
    });
  }
}
