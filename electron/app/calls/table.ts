import { type CallInput, type CallName, type CallResults, calls } from "../../../shared/ipc.ts";
import type { Session } from "../session/session.ts";
import { agentCalls } from "./agents.ts";
import { extensionCalls } from "./extensions.ts";
import type { Handlers } from "./handlers.ts";
import { healthCalls } from "./health.ts";
import { importCalls } from "./imports.ts";
import { permissionCalls } from "./permissions.ts";
import { runCalls } from "./runs.ts";
import { signInCalls } from "./sign-in.ts";
import { teamCalls } from "./team.ts";
import { waitingCalls } from "./waiting.ts";
import { workspaceCalls } from "./workspaces.ts";

const HANDLERS: Handlers = {
  ...workspaceCalls,
  ...importCalls,
  ...extensionCalls,
  ...agentCalls,
  ...runCalls,
  ...signInCalls,
  ...teamCalls,
  ...permissionCalls,
  ...healthCalls,
  ...waitingCalls,
};

export async function answer<Name extends CallName>(
  session: Session,
  name: Name,
  input: CallInput<Name>,
): Promise<CallResults[Name]> {
  const handler = HANDLERS[name as keyof Handlers];
  try {
    return ((await handler(session.current, input as never, session)) ?? null) as CallResults[Name];
  } finally {
    if (calls[name].changes) {
      await session.refresh();
    }
  }
}
