import type { Static, TObject } from "@sinclair/typebox";
import type { DefinedError, ValidateFunction } from "ajv";
import type { BuiltInTool } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { quoteName } from "../../base/config/problem.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Policy } from "../../trust/policy/policy.ts";
import { bash } from "./bash.ts";
import { edit } from "./edit.ts";
import { find } from "./find.ts";
import { grep } from "./grep.ts";
import { ls } from "./ls.ts";
import { read } from "./read.ts";
import type { MayRead, PreparedCall, Tool } from "./tool.ts";
import { write } from "./write.ts";

interface CheckedTool {
  description: string;
  inputSchema: object;
  readOnly: boolean;
  /** Validates and confines, or throws a Refusal. Changes nothing. */
  prepare(input: unknown, caller: Workspace, policy?: Policy): PreparedCall;
}

const MAX_FAULTS = 5;

function faultOf(error: DefinedError): string {
  const field = error.instancePath === "" ? "The input" : quoteName(error.instancePath.slice(1));
  switch (error.keyword) {
    case "required":
      return `${quoteName(error.params.missingProperty)} is missing.`;
    case "additionalProperties":
      return `There is no field ${quoteName(error.params.additionalProperty)}.`;
    case "minLength":
      return `${field} is empty.`;
    case "pattern":
      return `${field} holds a NUL character.`;
    default:
      return `${field} ${error.message}.`;
  }
}

function checkInput<Schema extends TObject>(
  input: unknown,
  schema: Schema,
  validate: ValidateFunction,
): asserts input is Static<Schema> {
  if (validate(input)) {
    return;
  }
  const faults = (validate.errors as DefinedError[]).slice(0, MAX_FAULTS).map(faultOf);
  const fields = Object.keys(schema.properties).map((name) =>
    schema.required?.includes(name) ? name : `${name} (optional)`,
  );
  throw new Refusal("invalid-input", faults.join(" "), `The fields are: ${fields.join(", ")}.`);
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

function offer<Schema extends TObject>(tool: Tool<Schema>): CheckedTool {
  return {
    description: tool.description,
    // As plain JSON, without the symbols that TypeBox adds.
    inputSchema: structuredClone(tool.schema),
    readOnly: tool.readOnly,
    prepare(input: unknown, caller: Workspace, policy?: Policy): PreparedCall {
      // A client may leave out the arguments of a tool that requires none.
      const fields = input ?? {};
      checkInput(fields, tool.schema, tool.validate);
      const call = tool.prepare(fields, caller, policy);
      return {
        ...call,
        run: (signal, mayRead) => runCall(call, signal, mayRead),
      };
    },
  };
}

const TOOLS: Record<BuiltInTool, CheckedTool> = {
  read: offer(read),
  ls: offer(ls),
  find: offer(find),
  grep: offer(grep),
  write: offer(write),
  edit: offer(edit),
  bash: offer(bash),
};

export function builtInTool(name: BuiltInTool): CheckedTool {
  return TOOLS[name];
}
