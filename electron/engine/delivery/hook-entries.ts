import type { AgentId } from "../../../shared/delivery.ts";
import { REGISTERED_SECONDS } from "../agents/events.ts";
import { runsPlugins } from "../agents/hooking.ts";
import { ADAPTERS } from "../agents/table.ts";
import { kinOf } from "../base/kin.ts";
import { personalWorkspace, servedIn, type Workspace } from "../base/workspace.ts";
import { canDeclareAliases } from "../formats/aliases.ts";
import type { Link } from "../state/deliveries-schema.ts";
import { readLedger } from "../state/ledger.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { type HookApproval, servedHookApprovals } from "../trust/hook-approvals.ts";
import { eventsFor, isCommand } from "../trust/hook-terms.ts";
import { checkEntries } from "./check/entries.ts";
import { keepsDispatcher } from "./handover.ts";
import { launcherCommand } from "./launcher-line.ts";
import { hasWholePlugins } from "./live-hooks.ts";
import { inheritedFrom } from "./main-checkout.ts";
import type { WantedEntry } from "./plan-entries.ts";

/** Whose file holds a workspace's entries. Every project reads the user's. */
type Level = "own" | "user";

interface HookRegistration {
  event: string;
  /** An item of the agent's `hooks.<event>` array. */
  group: object;
}

/** Personal's commands reach a project through the dispatcher, until Personal is linked itself. */
function isDispatched(hook: HookApproval, linked: Workspace, agent: AgentId): boolean {
  const isWhole = (): boolean =>
    hook.workspace.root === linked.root
      ? !keepsDispatcher(linked)
      : hasWholePlugins(hook.workspace);
  return hook.handler === undefined && !(isCommand(hook) && runsPlugins(agent) && isWhole());
}

function scopeFlags(workspace: Workspace, level: Level): string[] {
  const scope = workspace.personal ? ["--global"] : ["-C", workspace.root];
  return level === "user" ? [...scope, "--only-there"] : scope;
}

function hookCommand(
  workspace: Workspace,
  agent: AgentId,
  level: Level,
  event: string,
  flags: string[] = [],
): string {
  const scope = scopeFlags(workspace, level);
  const args = ["hook", "--agent", agent, "--event", event, ...scope, ...flags];
  return launcherCommand(workspace.home, args);
}

/**
 * One entry for each event that is needed. It has no matcher and names no hook, because Codex
 * skips an entry that has changed until the user trusts it again.
 */
export function hookRegistrations(
  workspace: Workspace,
  agent: AgentId,
  level: Level = "own",
): HookRegistration[] {
  const heirs = kinOf(workspace).filter(
    (each) => inheritedFrom(each, agent) && !workspace.worktree,
  );
  const dispatched = [workspace, ...heirs].flatMap((each) =>
    servedHookApprovals(each).filter((hook) => isDispatched(hook, each, agent)),
  );
  const needed = new Set(dispatched.flatMap(eventsFor));
  const isOwnGuardAlone = runsPlugins(agent) && !needed.has("PreToolUse");
  // Plugseal's own guard over its approving commands.
  needed.add("PreToolUse");
  for (const event of Object.values(ADAPTERS[agent].checks.events)) {
    needed.add(event);
  }
  return (ADAPTERS[agent].hooks?.events ?? [])
    .filter((event) => needed.has(event))
    .map((event) => {
      const alone = isOwnGuardAlone && event === "PreToolUse" ? ["--own-guard"] : [];
      const command = hookCommand(workspace, agent, level, event, alone);
      const hook = { type: "command", command, timeout: REGISTERED_SECONDS };
      return { event, group: { hooks: [hook] } };
    });
}

export function hooksFile(workspace: Workspace, link: Link, level: Level): string | undefined {
  const owner = level === "user" ? personalWorkspace() : workspace;
  return ADAPTERS[link.agent].places(owner, link.userFolder).hooks;
}

function mayHaveTools({ enabled, boundaries, approval }: LedgerRecord): boolean {
  const hasCode = boundaries.some(({ id }) => /^(?:mcp:|tool:|native-code$)/.test(id));
  return enabled && (hasCode || canDeclareAliases(approval?.format));
}

function servesTools(workspace: Workspace): boolean {
  return [...kinOf(workspace), ...servedIn(workspace)]
    .flatMap((each) => [...readLedger(each).records.values()])
    .some(mayHaveTools);
}

/** Its hook tells the agent, call by call, not to ask where Plugseal does. */
function whoAsksEntry(
  workspace: Workspace,
  agent: AgentId,
  level: Level,
  file: string,
): WantedEntry[] {
  const event = ADAPTERS[agent].hooks?.skipQuestion.event;
  if (event === undefined || !servesTools(workspace)) {
    return [];
  }
  const args = ["hook", "--agent", agent, "--who-asks", ...scopeFlags(workspace, level)];
  const command = launcherCommand(workspace.home, args);
  const hooks = [{ type: "command", command, timeout: REGISTERED_SECONDS }];
  const value = { matcher: "^mcp__.*", hooks };
  const entry = { file, type: "json-item" as const, path: ["hooks", event], value };
  return [{ kind: "permission", name: `hooks.${event}.who-asks`, agents: [agent], entry }];
}

export function hookEntries(workspace: Workspace, link: Link, level: Level = "own"): WantedEntry[] {
  const { agent } = link;
  const file = hooksFile(workspace, link, level);
  if (file === undefined || inheritedFrom(workspace, agent) !== undefined) {
    return [];
  }
  if (ADAPTERS[agent].hooks === undefined) {
    return checkEntries(workspace, agent, file, (event) =>
      hookCommand(workspace, agent, level, event),
    );
  }
  const dispatching = hookRegistrations(workspace, agent, level).map(
    ({ event, group }): WantedEntry => ({
      kind: "hook",
      name: `hooks.${event}`,
      agents: [agent],
      entry: { file, type: "json-item", path: ["hooks", event], value: group },
    }),
  );
  return [...dispatching, ...whoAsksEntry(workspace, agent, level, file)];
}
