import type { TSchema } from "@sinclair/typebox";

export interface Row<Input extends TSchema, Result> {
  input: Input;
  /** The window's state is sent again before the call returns, also when it failed half way. */
  changes: boolean;
  /** Only its type is used. */
  result?: { value: Result };
}

interface RowMaker<Input extends TSchema> {
  gives<Result>(): Row<Input, Result>;
}

export function call<Input extends TSchema>(input: Input): RowMaker<Input> {
  return { gives: () => ({ input, changes: false }) };
}

export function changes<Input extends TSchema>(input: Input): RowMaker<Input> {
  return { gives: () => ({ input, changes: true }) };
}
