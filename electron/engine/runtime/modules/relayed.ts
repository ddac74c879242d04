import type { BuiltInTool } from "../../../../shared/extension.ts";
import type { ToolInput } from "../calls.ts";
import type { Call } from "../gate.ts";

/** Something that a module asked the host to do, ready to be decided. */
export interface Relayed extends Pick<Call<unknown>, "operation" | "detail" | "run"> {
  /** The built-in tool that would do the same, and its input. */
  tool: BuiltInTool;
  input: ToolInput;
}
