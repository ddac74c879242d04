import type { BuiltInTool } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { BuiltInId } from "../../state/codework-settings/built-ins.ts";
import type { DeclaredPlugins } from "../../state/codework-settings/declared.ts";
import { settingsFiles } from "../../state/codework-settings/settings-file.ts";
import type { Policy } from "../../trust/policy/policy.ts";
import { builtInTool } from "../tools/built-in.ts";
import { confine } from "../tools/confine.ts";
import { MAX_OUTPUT_CHARACTERS } from "../tools/limits.ts";
import { partOf } from "../tools/output.ts";
import { readText } from "../tools/text-file.ts";
import type { Registered, RegisteredTool } from "./wire.ts";

/** Stands where an extension's id would, in the names of built-in tools and around the prompt. */
export const BUILT_IN_OWNER = "codework";

const SNIPPETS: Record<BuiltInTool, string> = {
  bash: "Run a shell command",
  read: "Read a file",
  write: "Create or replace a file",
  edit: "Replace text in a file",
  grep: "Search the text of files",
  find: "Find files by name",
  ls: "List a folder",
};

const FOUNDATION = "The tools below work in the user's workspace, under the user's rules.";
const DEFAULT_RULES = [
  "Read a file before you change it.",
  "When a call is refused, tell the user, and do not try it another way.",
];
const INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md"];

/** Undefined where no settings declare plugins, and then their reader is never loaded. */
export async function declaredFor(workspace: Workspace): Promise<DeclaredPlugins | undefined> {
  if (settingsFiles(workspace).length === 0) {
    return undefined;
  }
  const { declaredPlugins } = await import("../../state/codework-settings/declared.ts");
  const declared = declaredPlugins(workspace);
  return declared.hasSettings ? declared : undefined;
}

export function switchedOff(tool: BuiltInTool): Refusal {
  return new Refusal(
    "denied",
    `The built-in tool ${tool} is switched off.`,
    `Add { "plugin": "codework.tool.${tool}", "enabled": true } to the plugins of .codework/settings.jsonc.`,
  );
}

/** An entry that switches one off holds for other plugins' aliases of a built-in tool too. */
export async function assertSwitchedOn(caller: Workspace, tool: BuiltInTool): Promise<void> {
  if ((await declaredFor(caller))?.switchedOff.includes(`codework.tool.${tool}`)) {
    throw switchedOff(tool);
  }
}

/** For a list. Settings that cannot be read switch nothing on, and a call then says why. */
export async function isSwitchedOn(caller: Workspace): Promise<(tool: BuiltInTool) => boolean> {
  try {
    const declared = await declaredFor(caller);
    return (tool) => !declared?.switchedOff.includes(`codework.tool.${tool}`);
  } catch (error) {
    expectedFailure(error);
    return () => false;
  }
}

function registeredTool(name: BuiltInTool): RegisteredTool {
  const { description, inputSchema } = builtInTool(name);
  return { name, description, promptSnippet: SNIPPETS[name], inputSchema: { ...inputSchema } };
}

/** Only what the `read` tool could read without asking, so that a link leads to no secret. */
function instructionsIn(file: string, caller: Workspace, policy: Policy): string[] {
  try {
    const { path } = confine(file, caller, "read");
    if (policy.decide({ type: "read", path }).verdict !== "allow") {
      return [];
    }
    const text = readText(path).text.replaceAll("\r\n", "\n").trim();
    const rest = text.length > MAX_OUTPUT_CHARACTERS ? `\n[Read ${file} for the rest.]` : "";
    return text === "" ? [] : [`${file}:\n${partOf(text, 0, MAX_OUTPUT_CHARACTERS)}${rest}`];
  } catch (error) {
    expectedFailure(error);
    return [];
  }
}

/** What the registries hold before any plugin is set up. */
export function builtInParts(
  switches: Record<BuiltInId, boolean>,
  caller: Workspace,
  policy: Policy,
): Registered {
  const names = Object.keys(SNIPPETS) as BuiltInTool[];
  const tools = names.filter((name) => switches[`codework.tool.${name}`]).map(registeredTool);
  const parts: Registered = { tools, sections: [] };
  if (switches["codework.prompt.default"]) {
    parts.foundation = FOUNDATION;
    parts.sections.push({ name: "rules", format: "list", entries: DEFAULT_RULES });
  }
  if (switches["codework.prompt.instruction"]) {
    const found = INSTRUCTION_FILES.flatMap((file) => instructionsIn(file, caller, policy));
    parts.sections.push({ name: "project_context", format: "text", entries: found.slice(0, 1) });
  }
  return parts;
}
