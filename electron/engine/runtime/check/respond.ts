import { dirname } from "node:path";
import { agentName } from "../../../../shared/agent-names.ts";
import { revealOnOneLine } from "../../../../shared/hidden-text.ts";
import { hintText } from "../../../../shared/hint.ts";
import type { Moment } from "../../agents/checks.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { toFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { observe } from "../../delivery/check/observe.ts";
import { shownPath } from "../../delivery/destinations.ts";
import { readChecks } from "../../state/checks.ts";
import type { Repair } from "../../state/checks-schema.ts";
import { textIn } from "../hooks/event.ts";
import type { Verdict } from "../hooks/verdict.ts";
import type { CheckCall, Unsettled } from "./check.ts";
import { lateSkills, skillsOf } from "./late-skills.ts";
import { type Mark, openSession } from "./session-mark.ts";

const MAX_LINES = 20;

function listed(heading: string, lines: string[]): string {
  const more = lines.length > MAX_LINES ? [`And ${lines.length - MAX_LINES} more.`] : [];
  const items = [...lines.slice(0, MAX_LINES), ...more].map((line) => `- ${revealOnOneLine(line)}`);
  return [heading, ...items].join("\n");
}

function unfinished(error: unknown): string {
  const { message, hint } = toFailure(error);
  return `The check could not be finished. ${message} ${hintText(hint)}`;
}

/** A failure is only news where the delivered text is intact all the same. */
async function settleOne({ workspace, observation }: Unsettled): Promise<string[]> {
  try {
    const { settle } = await import("../../delivery/check/settle.ts");
    return await settle(workspace, observation ?? (await observe(workspace)));
  } catch (error) {
    if (observation?.isIntact) {
      return [unfinished(error)];
    }
    throw error;
  }
}

/** An agent also reads the skills that were delivered to a folder of its own for another agent. */
function repairsSince({ agent, project }: CheckCall, served: Workspace[], time: number): Repair[] {
  return served.flatMap((workspace) => {
    const { skillFolders } = ADAPTERS[agent].places(workspace);
    return readChecks(workspace)
      .repairs.filter(({ at }) => at >= time)
      .filter(({ agents, path }) => agents.includes(agent) || skillFolders.includes(dirname(path)))
      .map((repair) => ({ ...repair, path: shownPath(project, repair.path) }));
  });
}

function holding({ agent }: CheckCall, paths: string[]): string {
  const name = agentName(agent);
  const heading = `Plugseal stopped this, because ${name} had read text that you did not approve, in:`;
  return `${listed(heading, paths)}\nThe edits are in Plugseal's trash now. Quit ${name} and start again.`;
}

/** The mark of an agent that has read its files, of which these were edited. */
function afterStart({ agent, moment }: CheckCall, mark: Mark, repairs: Repair[]): Mark {
  const rereads = moment === "start" ? ADAPTERS[agent].checks.rereadsSkills : undefined;
  const stale = repairs.filter(({ skillsOnly }) => !(skillsOnly && rereads));
  const held = [...new Set([...(mark.held ?? []), ...stale.map(({ path }) => path)])];
  return {
    since: Date.now(),
    held: held.length > 0 ? held : undefined,
    reloaded: rereads === "on request" && repairs.length > 0,
  };
}

/** Later in a session the files are right again, and a second try reads them. */
function reasonToRetry(call: CheckCall, mark: Mark, repairs: Repair[]): string | undefined {
  if (repairs.length > 0) {
    const paths = repairs.map(({ path }) => path);
    const heading = "Plugseal stopped this, because it found text that you did not approve, in:";
    return `${listed(heading, paths)}\nThe edits are in Plugseal's trash now. Try again.`;
  }
  return mark.reloaded && textIn(call.event, "prompt")?.trimStart().startsWith("/")
    ? "Plugseal stopped this command, because it was read before an edited skill was put back as approved. Send it again."
    : undefined;
}

async function judge(call: CheckCall, served: Workspace[], due: Unsettled[]): Promise<Verdict> {
  const began = Date.now();
  const session = openSession(call.workspace, textIn(call.event, "session_id") ?? "");
  // Compacting a conversation raises the start event too, and reads no skill again.
  const isNew = call.moment === "start" && textIn(call.event, "source") !== "compact";
  const standsIn = session.mark.unfinished || ADAPTERS[call.agent].checks.startsInBackground;
  const isStart = isNew || standsIn === true;
  const isInDoubt =
    session.mark.unfinished || due.some(({ observation }) => !observation?.isIntact);
  if (isStart && isInDoubt) {
    // If this process is killed or fails, the next prompt takes over.
    session.save({ ...session.mark, unfinished: true });
  }
  const had = call.project.worktree && isNew ? skillsOf(call) : [];
  const news: string[] = [];
  for (const unsettled of due) {
    news.push(...(await settleOne(unsettled)));
  }
  const repairs = repairsSince(call, served, isStart ? session.mark.since : began);
  const mark = isStart ? afterStart(call, session.mark, repairs) : session.mark;
  if (isStart ? isInDoubt || repairs.length > 0 : mark.reloaded) {
    session.save({ ...mark, reloaded: call.moment === "start" && mark.reloaded });
  }

  const held = mark.held && holding(call, mark.held);
  const told =
    news.length > 0 ? listed("Plugseal checked this agent's extensions:", news) : undefined;
  if (call.moment === "start") {
    // A new worktree gets its skills only now, when the agent has already looked for them.
    const late = call.project.worktree && isNew ? lateSkills(call, had) : {};
    const context = [told, late.context].filter(Boolean).join("\n") || undefined;
    return { message: held ?? told, context, reloadSkills: mark.reloaded || late.reloadSkills };
  }
  return { denial: held ?? reasonToRetry(call, mark, repairs), message: told };
}

/** An agent starts whatever a hook says, so it is the prompt that is stopped. */
export function failedCheck(error: unknown, moment: Moment): Verdict {
  const text = `Plugseal cannot tell that this agent's extensions are as you approved them. ${unfinished(error)}`;
  return moment === "start" ? { message: text } : { denial: text };
}

/** Repairs what drifted, and keeps from the model whatever the agent had read of it. */
export async function respond(
  call: CheckCall,
  served: Workspace[],
  due: Unsettled[],
): Promise<Verdict> {
  try {
    return await judge(call, served, due);
  } catch (error) {
    return failedCheck(error, call.moment);
  }
}
