import { setTimeout as sleep } from "node:timers/promises";
import type { CallToolResult } from "@modelcontextprotocol/client";
import { hintText } from "../../../../shared/hint.ts";
import type { Operation } from "../../../../shared/permissions.ts";
import type { ProgramResult } from "../../../../shared/program.ts";
import type { ToolDefinition } from "../../../../shared/runtime.ts";
import { toFailure } from "../../base/files/system-error.ts";
import type { Received } from "../../delivery/received.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import type { ToolInput } from "../calls.ts";
import type { Call } from "../gate.ts";
import type { Nameable } from "../gateway-names.ts";
import type { Runtime } from "../runtime.ts";

/** A client waits this long for what is starting. Anything later is announced when it is up. */
export const START_GRACE_MS = 5000;

/** Checks the approval now, and makes the `Call` that `Runtime.perform` decides on and runs. */
export type Prepare<Result = CallToolResult> = (
  runtime: Runtime,
  input: ToolInput,
) => Promise<Call<Result>>;

export interface OfferedTool extends Nameable {
  /** Absent for one that is not listed. A call of one that is withheld says why. */
  definition?: ToolDefinition;
  prepare: Prepare;
}

export interface ToolEvents {
  onChange(): void;
  warn(message: string): void;
}

/** A program answers with data and notifications, and everything else with an MCP reply. */
export type FoundTool = { isOwnCode?: true } & (
  | { type: "reply"; prepare: Prepare }
  | { type: "program"; prepare: Prepare<ProgramResult> }
);

/** One kind of tool. Names here come without the extension's id. */
export interface ToolProvider {
  /** For the gateway. What fails to start has no tools, and affects nothing else. */
  list(
    served: Approved<Sealed>[],
    runtime: Runtime,
    events: ToolEvents,
    received?: Received,
  ): Promise<OfferedTool[]>;
  /** By a name that the extension declares. */
  find?(sealed: Sealed, name: string): FoundTool | undefined;
  /** For a name that nothing declares, where only running code can say if it has such a tool. */
  guess?(sealed: Sealed, name: string): FoundTool | undefined;
  /** For a name that the gateway never listed, so that its call is refused with the reason. */
  unlisted?(sealed: Approved<Sealed>, name: string, runtime: Runtime): Promise<Prepare | undefined>;
  /** What the rules would be asked if an agent called it. */
  operation?(sealed: Sealed, name: string): Operation | undefined;
}

export function warnOf(events: ToolEvents, error: unknown): void {
  const { message, hint } = toFailure(error);
  events.warn(`${message} ${hintText(hint)}`);
}

export function settlesWithin(ms: number, work: Promise<unknown>): Promise<boolean> {
  return Promise.race([work.then(() => true), sleep(ms, false, { ref: false })]);
}
