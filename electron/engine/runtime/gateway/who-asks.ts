import type { AgentId } from "../../../../shared/delivery.ts";
import { isObject } from "../../../../shared/json-object.ts";
import { HOOKING } from "../../agents/hooking.ts";
import { GATEWAY_PREFIX } from "../../agents/tool-names.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { whereAtWork } from "../../base/kin.ts";
import type { Workspace } from "../../base/workspace.ts";
import { waiverIn } from "../../trust/approved-tools.ts";
import { Policy } from "../../trust/policy/policy.ts";
import { isElsewhere, sessionFolders } from "../hooks/elsewhere.ts";
import { type HookEvent, parseEvent, textIn } from "../hooks/event.ts";
import type { HookRequest } from "../hooks/handle.ts";
import { projectOf } from "../hooks/select.ts";
import { type AgentCall, type PinnedTool, reachesGateway, toolsCalled } from "./routes.ts";

/** A rule that allows a tool does not say that the agent should not ask. Only a choice does. */
function isLeftToPlugseal(policy: Policy, { id, server, tool, pins }: PinnedTool): boolean {
  const waiver = waiverIn(pins, tool);
  const { verdict } = policy.decide({ type: "mcp", extension: id, server, tool }, waiver);
  return verdict !== "allow" || pins.asks === "plugseal" || waiver === "always";
}

async function stopsOwnTool(caller: Workspace, call: AgentCall): Promise<boolean> {
  const { ownOperations } = await import("./own-tools.ts");
  const policy = new Policy(caller);
  const verdicts = (await ownOperations(caller, call)).map((each) => policy.decide(each).verdict);
  return verdicts.length > 0 && !verdicts.includes("allow");
}

/**
 * Whether Plugseal will ask about this call or refuse it, or the user chose that nobody asks.
 * A session may have begun in a project inside the caller, whose rules Personal's relays go by.
 */
export async function takesOverQuestion(
  caller: Workspace,
  agent: AgentId,
  call: AgentCall,
  began: Workspace = caller,
): Promise<boolean> {
  const tools = toolsCalled(caller, agent, call);
  const deciders = began.root === caller.root ? [caller] : [caller, began];
  if (tools.length > 0) {
    const policies = deciders.map((workspace) => new Policy(workspace));
    return policies.every((policy) => tools.every((tool) => isLeftToPlugseal(policy, tool)));
  }
  if (!call.tool.startsWith(GATEWAY_PREFIX) || !reachesGateway(caller, agent, call)) {
    return false;
  }
  return (await Promise.all(deciders.map((each) => stopsOwnTool(each, call)))).every(Boolean);
}

/** Personal's servers work for the project that the session began in, wherever its shell is now. */
function startingProject(agent: AgentId, event: HookEvent): Workspace {
  const variable = HOOKING[agent].hooks?.projectVariable;
  const began = variable && process.env[variable];
  return projectOf(began ? { ...event, fields: { ...event.fields, cwd: began } } : event);
}

function callIn(event: HookEvent): AgentCall {
  const { mcp_server: server, tool_input: input } = event.fields;
  const source = isObject(server) && typeof server.source === "string" ? server.source : undefined;
  return {
    tool: textIn(event, "tool_name") ?? "",
    input: isObject(input) ? input : undefined,
    source,
    process: Number(process.env.CLAUDE_PID) || undefined,
  };
}

/** What tells an agent not to ask about a call. In any doubt there is none, and it asks as usual. */
export async function answerWhoAsks(request: HookRequest): Promise<object | undefined> {
  const { agent } = request;
  const skip = HOOKING[agent].hooks?.skipQuestion;
  try {
    const event = parseEvent(request.read());
    const aimed = await request.workspace();
    if (event === undefined || aimed === undefined || event.name !== skip?.event) {
      return undefined;
    }
    const named = whereAtWork(aimed, sessionFolders(event));
    if (request.onlyThere && isElsewhere(event, named)) {
      return undefined;
    }
    const began = startingProject(agent, event);
    return (await takesOverQuestion(named.personal ? began : named, agent, callIn(event), began))
      ? { hookSpecificOutput: { hookEventName: skip.event, ...skip.answer } }
      : undefined;
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}
