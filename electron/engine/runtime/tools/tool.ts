import type { Static, TObject } from "@sinclair/typebox";
import type { ValidateFunction } from "ajv";
import type { Operation } from "../../../../shared/permissions.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Policy } from "../../trust/policy/policy.ts";

/** Asked about each file of a walk, by its real, absolute path. */
export type MayRead = (path: string) => boolean;

export interface PreparedCall<Value = string> {
  /** For the permission engine to decide before `run`. */
  operation: Operation;
  /** What the user is to know before a yes. */
  warnings?: string[];
  run(signal?: AbortSignal, mayRead?: MayRead): Promise<Value>;
}

export interface Tool<Schema extends TObject> {
  description: string;
  schema: Schema;
  validate: ValidateFunction;
  readOnly: boolean;
  prepare(input: Static<Schema>, caller: Workspace, policy?: Policy): PreparedCall;
}
