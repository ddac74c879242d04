import type { Extension } from "./extension.ts";
import type { LocalTool, ToolHook } from "./local-tool.ts";

type Declaring = Pick<Extension, "contributions">;

export function localToolsOf({ contributions }: Declaring): LocalTool[] {
  return contributions.filter((each) => each.kind === "local-tool");
}

export function localToolNamed(extension: Declaring, name: string): LocalTool | undefined {
  return localToolsOf(extension).find((tool) => tool.name === name);
}

export function toolHooksOf({ contributions }: Declaring): ToolHook[] {
  return contributions.filter((each) => each.kind === "tool-hook");
}
