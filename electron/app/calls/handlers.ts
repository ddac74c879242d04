import type { CallInput, CallName, CallResults } from "../../../shared/ipc.ts";
import type { Session } from "../session/session.ts";
import type { WorkspaceSession } from "../session/workspace-session.ts";

/** The handlers of the calls in `shared/ipc.ts`. One that returns nothing answers with null. */
export type Handlers = {
  [Name in Exclude<CallName, "getState">]: (
    here: WorkspaceSession,
    input: CallInput<Name>,
    session: Session,
  ) => Answered<CallResults[Name]> | Promise<Answered<CallResults[Name]>>;
};

// biome-ignore lint/suspicious/noConfusingVoidType: a handler with nothing to report returns nothing
type Answered<Value> = null extends Value ? Value | undefined | void : Value;
