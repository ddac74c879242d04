import type { TObject } from "@sinclair/typebox";
import type { BuiltInTool } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { bash } from "./bash.ts";
import { edit } from "./edit.ts";
import { find } from "./find.ts";
import { grep } from "./grep.ts";
import { checkInput } from "./input.ts";
import { ls } from "./ls.ts";
import { read } from "./read.ts";
import type { MayRead, PreparedCall, Tool } from "./tool.ts";
import { write } from "./write.ts";

interface OfferedTool {
  description: string;
  inputSchema: object;
  readOnly: boolean;
  /** Validates and confines, or throws a Refusal. Changes nothing. */
  prepare(input: unknown, caller: Workspace): PreparedCall;
}

async function runCall(
  call: PreparedCall,
  signal?: AbortSignal,
  mayRead?: MayRead,
): Promise<string> {
  try {
    signal?.throwIfAborted();
    return await call.run(signal, mayRead);
  } catch (error) {
    if (signal?.aborted) {
      throw new Refusal("cancelled", "The call was cancelled.", "Make it again if it is needed.");
    }
    throw Refusal.from(expectedFailure(error));
  }
}

function offer<Schema extends TObject>(tool: Tool<Schema>): OfferedTool {
  return {
    description: tool.description,
    // As plain JSON, without the symbols that TypeBox adds.
    inputSchema: structuredClone(tool.schema),
    readOnly: tool.readOnly,
    prepare(input: unknown, caller: Workspace): PreparedCall {
      // A client may leave out the arguments of a tool that requires none.
      const fields = input ?? {};
      checkInput(fields, tool.schema, tool.validate);
      const call = tool.prepare(fields, caller);
      return {
        operation: call.operation,
        run: (signal, mayRead) => runCall(call, signal, mayRead),
      };
    },
  };
}

const TOOLS: Record<BuiltInTool, OfferedTool> = {
  read: offer(read),
  ls: offer(ls),
  find: offer(find),
  grep: offer(grep),
  write: offer(write),
  edit: offer(edit),
  bash: offer(bash),
};

export function builtInTool(name: BuiltInTool): OfferedTool {
  return TOOLS[name];
}
