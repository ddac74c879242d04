import type { BuiltInTool, ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { hintText } from "../../../../shared/hint.ts";
import type { ModuleReport } from "../../../../shared/modules.ts";
import type { ToolDefinition } from "../../../../shared/runtime.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { approvedProgram, type Sealed } from "../../trust/approved.ts";
import { gatewayNames, MAX_TOOL_LENGTH, type Nameable } from "../gateway-names.ts";
import { builtInTool } from "../tools/built-in.ts";
import { BUILT_IN_OWNER } from "./built-ins.ts";
import type { ModuleSet, Modules } from "./modules.ts";
import { memberKey } from "./plan.ts";
import type { Registered, RegisteredTool, WrittenSection } from "./wire.ts";

const BEFORE_CWD = ["rules", "addendum", "project_context", "skills"];

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

function bodyOf({ format, entries }: WrittenSection): string {
  if (format === "text") {
    return entries.filter((entry) => entry.trim() !== "").join("\n\n");
  }
  const items = new Set(entries.map(oneLine).filter((entry) => entry !== ""));
  return [...items].map((item) => `- ${item}`).join("\n");
}

function block(name: string, body: string): string {
  return body === "" ? "" : `<${name}>\n${body}\n</${name}>`;
}

/** `nameOf` gives what a model calls a tool by. Nothing is escaped here. */
function renderPrompt(
  { tools, foundation = "", sections }: Registered,
  cwd: string,
  nameOf: (tool: RegisteredTool) => string,
): string {
  const index = tools.flatMap((tool) =>
    tool.promptSnippet ? `- ${nameOf(tool)}: ${oneLine(tool.promptSnippet)}` : [],
  );
  const bodies = new Map(sections.map((section) => [section.name, bodyOf(section)]));
  const guidelines = tools.flatMap((tool) => tool.promptGuidelines ?? []);
  const rules = sections.find(({ name }) => name === "rules")?.entries ?? [];
  bodies.set(
    "rules",
    bodyOf({ name: "rules", format: "list", entries: [...guidelines, ...rules] }),
  );
  const custom = [...bodies].filter(([name]) => !BEFORE_CWD.includes(name));
  const parts = [
    foundation,
    block("tools", index.join("\n") || "(none)"),
    ...BEFORE_CWD.map((name) => block(name, bodies.get(name) ?? "")),
    block("cwd", cwd),
    ...custom.map(([name, body]) => block(name, body)),
  ];
  return parts.filter((part) => part !== "").join("\n\n");
}

export function nameableOf({ owner = BUILT_IN_OWNER, name }: RegisteredTool): Nameable {
  return { kind: "module-tool", parts: [owner, name] };
}

export function definitionOf(tool: RegisteredTool): ToolDefinition {
  const { name, label: title, description, inputSchema, owner } = tool;
  const annotations =
    owner === undefined ? { readOnlyHint: builtInTool(name as BuiltInTool).readOnly } : undefined;
  return { name, title, description, inputSchema, annotations };
}

/** The whole set's prompt, which names each tool as the gateway does. */
export function promptOf({ registered }: ModuleSet, cwd: string): string {
  const named = gatewayNames(
    registered.tools.map((tool) => ({ ...nameableOf(tool), tool })),
    MAX_TOOL_LENGTH,
  );
  const names = new Map([...named].map(([name, { tool }]) => [tool, name]));
  return renderPrompt(registered, cwd, (tool) => names.get(tool) ?? tool.name);
}

function faultOf({ plan, faults }: ModuleSet, { id }: Sealed): Refusal | undefined {
  const member = plan.members.find(({ sealed }) => sealed.id === id);
  return member && faults.get(memberKey(member));
}

function off({ id }: Sealed): Refusal {
  return new Refusal(
    "denied",
    `${id} is switched off by the settings, or is opt-in and not switched on.`,
    'Give it an entry with "enabled": true in the plugins of .codework/settings.jsonc.',
  );
}

/** Refuses with the reason why an approved plugin is not running in this set. */
export function requireRunning(set: ModuleSet | undefined, sealed: Sealed): ModuleSet {
  if (!set?.identities.has(sealed.id)) {
    const refusal = (set && faultOf(set, sealed)) ?? off(sealed);
    throw Refusal.from(refusal.toFailure()).about({ extension: refKey(sealed) });
  }
  return set;
}

/** Starts the caller's set if need be. Refuses a plugin whose code is not approved. */
export async function reportOn(
  modules: Modules,
  ref: ExtensionRef,
  signal?: AbortSignal,
): Promise<ModuleReport> {
  const { caller, served } = modules.host;
  const { sealed } = approvedProgram(await served.require(ref));
  const set = await modules.current(signal);
  const identity = set?.identities.get(sealed.id);
  if (set === undefined || identity === undefined) {
    const fault = set && faultOf(set, sealed);
    const { message, hint } = off(sealed);
    return fault
      ? { state: "failed", error: fault.toFailure() }
      : { state: "off", reason: `${message} ${hintText(hint)}` };
  }
  const own = set.registered.tools.filter(({ owner }) => owner === sealed.id);
  return {
    state: "running",
    moduleId: identity.id,
    kind: identity.kind,
    tools: own.map(definitionOf),
    prompt: promptOf(set, caller.root),
  };
}
