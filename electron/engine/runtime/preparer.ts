import type { CallToolResult } from "@modelcontextprotocol/client";
import type { ExtensionRef } from "../../../shared/extension.ts";
import type { ProgramResult } from "../../../shared/program.ts";
import type { ToolInput } from "./calls.ts";
import type { Call } from "./gate.ts";
import { aliasCall } from "./providers/built-in.ts";
import { programCommandCall, programToolCall } from "./providers/program.ts";
import { serverCall } from "./providers/server.ts";
import type { Runtime } from "./runtime.ts";

type Prepared<Result> = Promise<Call<Result>>;

/** The providers' calls, bound to one runtime. */
export interface Preparer {
  alias(ref: ExtensionRef, alias: string, input: ToolInput): Prepared<CallToolResult>;
  server(ref: ExtensionRef, name: string, tool: string, input: ToolInput): Prepared<CallToolResult>;
  programTool(ref: ExtensionRef, tool: string, input: ToolInput): Prepared<ProgramResult>;
  programCommand(
    ref: ExtensionRef,
    command: string,
    given: string[] | ToolInput,
  ): Prepared<ProgramResult>;
}

export function preparerOf(runtime: Runtime): Preparer {
  return {
    alias: (ref, alias, input) => aliasCall(ref, alias)(runtime, input),
    server: (ref, name, tool, input) => serverCall(ref, name, tool)(runtime, input),
    programTool: (ref, tool, input) => programToolCall(ref, tool)(runtime, input),
    programCommand: (ref, command, given) => programCommandCall(ref, command)(runtime, given),
  };
}
