import type { OmittedPart } from "../../../../shared/delivery.ts";
import { type Hint, hintText, suggest, suggestIn } from "../../../../shared/hint.ts";
import {
  type CommandHandler,
  type HookContribution,
  runsCommand,
} from "../../../../shared/hook.ts";
import { partName, partTitle } from "../../../../shared/part-names.ts";
import { rulesOf } from "../../agents/events.ts";
import type { UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { examine } from "../../review/examine.ts";
import type { HookTerms } from "../../state/ledger-schema.ts";
import { type Approved, type Sealed, versionFor } from "../../trust/approved.ts";
import { hookOf } from "../../trust/boundaries.ts";
import {
  blocksUnstarted,
  canGrant,
  isGuard,
  isWatched,
  samenessOf,
  triggerOf,
} from "../../trust/hook-terms.ts";
import { plainEnvironment, withOptions } from "../../trust/options.ts";
import { optionsOf } from "../../trust/settings.ts";
import { shellWord } from "../launcher.ts";
import { launcherCommand } from "../launcher-line.ts";
import { boundaryIn, ticketOf } from "../live-hooks.ts";
import { AHEAD, HAS_KEEPERS } from "./confined-wrapper.ts";
import { copyName } from "./copy.ts";
import { programOf, secondsOf } from "./hook-program.ts";
import {
  hookWords,
  WRAPPED_FILE,
  WRAPPER_FILE,
  type Wrapped,
  wrapperScript,
} from "./hook-wrapper.ts";
import { entryName } from "./names.ts";
import { type SkillHooks, skillHooks } from "./skill-hooks.ts";

const IS_WINDOWS = process.platform === "win32";
const ROOT = `\${CLAUDE_PLUGIN_ROOT}`;
const WRAPPER = `${ROOT}/${WRAPPER_FILE}`;
/** Where Plugseal keeps the time, the agent waits this much longer, so that Plugseal answers first. */
const GRACE_SECONDS = 10;

interface Decided {
  hook: HookContribution;
  id: string;
  hash: string;
  terms: HookTerms;
  /** A guard that has no approved bytes to run. It blocks until it is decided on. */
  isStale: boolean;
  /** The version that it runs from. */
  version: Approved<Sealed>;
  root?: string;
  /** Claude Code gives such a hook none of the plugin's options. */
  isInSkill?: boolean;
}

/** Where a copy holds an earlier version, from the plugin's root. */
export function earlierRoot({ id, content }: Sealed): string {
  return `.plugseal/${copyName(content.snapshot)}/${entryName(id)}`;
}

/** The agent fills its own root into a list of arguments. A shell takes it from the wrapper. */
function movedTo(root: string | undefined, hook: HookContribution): HookContribution {
  if (root === undefined || !runsCommand(hook) || hook.args === undefined) {
    return hook;
  }
  const moved = (word: string): string => word.split(ROOT).join(`${ROOT}/${root}`);
  return { ...hook, command: moved(hook.command), args: hook.args.map(moved) };
}

function decidedHooks(sealed: Approved<Sealed>): Decided[] {
  const { content, record } = sealed;
  return examine(content).boundaries.flatMap(({ id }) => {
    const version = versionFor(sealed, id);
    const hook = hookOf(version.content, id);
    const approval = record.boundaries.find((each) => each.id === id);
    if (hook?.kind !== "hook" || approval?.hook === undefined) {
      return [];
    }
    const isStale = !examine(version.content).boundaries.some(
      (each) => each.hash === approval.hash,
    );
    const terms = isStale ? approval.hook : { ...approval.hook, ...triggerOf(hook) };
    const root = version === sealed ? undefined : earlierRoot(version);
    const filled = withOptions(version, movedTo(root, hook));
    return isStale && !blocksUnstarted(terms)
      ? []
      : [{ hook: filled, id, hash: approval.hash, terms, isStale, version, root }];
  });
}

/** The agent takes such a hook's answer straight from the server, so a yes cannot be taken out. */
function needsGrant({ terms }: Decided): boolean {
  return canGrant(terms) && !isWatched(terms) && !terms.mayGrant;
}

/** The approved hooks that `hookFiles` leaves out. */
export function withheldHooks(sealed: Approved<Sealed>): OmittedPart[] {
  const inSkills = skillHooks(sealed)
    .flatMap(({ omissions }) => omissions)
    .map(({ part, file, reason, cause }) => ({ part: `${part} in ${file}`, reason, cause }));
  const ungranted = decidedHooks(sealed)
    .filter(needsGrant)
    .map(
      ({ id, hook }): OmittedPart => ({
        part: partTitle(`hook:${hook.name}`),
        cause: "unapproved",
        reason: "Its server could allow a call in your place, and it is not approved for that.",
        hint: suggest("Let it grant.", "approve", sealed, id, "--may-grant"),
      }),
    );
  return [...ungranted, ...inSkills];
}

function wrap({
  version: sealed,
  root,
  hook,
  id,
  hash,
  terms,
  isStale,
  isInSkill,
}: Decided): Wrapped {
  const { workspace } = sealed;
  const revoke = hintText(suggestIn(workspace, "They can switch it off.", "revoke", sealed, id));
  const blocked = (why: string, step: Hint): string =>
    `Plugseal blocked this, because a guard of ${sealed.id}, the ${partName(id)}, ${why}.\nOnly the user can lift this, in the Plugseal app or their own terminal. ${hintText(step)}\n${revoke}`;
  const sync = suggestIn(workspace, "They can repair it.", "sync");
  const approve = suggestIn(workspace, "They can approve it and restart.", "approve", sealed, id);
  const isClosed = isGuard(terms) && !terms.failOpen;
  const hasSecrets = !isInSkill && optionsOf(sealed.content).some(({ sensitive }) => sensitive);
  // The agent itself blocks on a timeout only before a tool call.
  const needsClock = isClosed && hook.event !== "PreToolUse";
  const needsNode = IS_WINDOWS || hasSecrets || needsClock || !runsCommand(hook);
  // Where nobody could be woken, the agent waits for a background hook too, and obeys it.
  const inShell = rulesOf(hook.event).grants ? "filter" : "direct";
  return {
    hook,
    plugin: sealed.id,
    ticket: ticketOf(sealed, id, hash),
    route: needsNode ? "launcher" : inShell,
    unstarted: blocksUnstarted(terms) ? blocked("could not be started", sync) : undefined,
    failed: isClosed ? blocked("did not give an answer", "They can tell its author.") : undefined,
    refusal: isStale ? blocked("changed, and is not approved again", approve) : undefined,
    root,
    isGuard: isGuard(terms),
    hasSecrets,
    variables: isInSkill ? {} : plainEnvironment(sealed),
  };
}

function startOf({ workspace }: Sealed, { hook, route, refusal }: Wrapped): CommandHandler {
  if (IS_WINDOWS) {
    const words = [...hookWords(workspace, hook.event), "--run", hook.name];
    return { command: launcherCommand(workspace.home, words) };
  }
  if (route === "launcher" || refusal !== undefined || !runsCommand(hook)) {
    return { command: `"${WRAPPER}" ${shellWord(hook.name)}` };
  }
  const words = [hook.name, ...programOf(hook)];
  // The agent fills in placeholders in a list of arguments, and leaves those of a string to the shell.
  // Without `exec`, that shell would start one more process for each call.
  return hook.args === undefined
    ? { command: `exec "${WRAPPER}" ${words.map(shellWord).join(" ")}` }
    : { command: WRAPPER, args: words };
}

function wrappedHandler(sealed: Sealed, wrapped: Wrapped): object {
  const { hook, route, failed, refusal } = wrapped;
  const start = { type: "command", ...startOf(sealed, wrapped) };
  if (refusal !== undefined) {
    return start;
  }
  const { once, statusMessage, timeoutSeconds } = hook;
  const { async, asyncRewake, rewakeMessage, rewakeSummary }: Partial<CommandHandler> = runsCommand(
    hook,
  )
    ? hook
    : {};
  const keepsTime = route === "launcher" && failed !== undefined;
  return {
    ...start,
    ...{ if: hook.if, once, statusMessage, async, asyncRewake, rewakeMessage, rewakeSummary },
    timeout: keepsTime ? secondsOf(hook) + GRACE_SECONDS : timeoutSeconds,
    onFailure: failed === undefined ? hook.onFailure : "block",
  };
}

export function ownHandler(hook: HookContribution): object {
  const { kind, name, event, matcher, declaredAt, timeoutSeconds, ...fields } = hook;
  return { ...fields, timeout: timeoutSeconds };
}

function fileOf(path: string, text: string, executable: boolean = false): UnhashedFile {
  return { path, bytes: Buffer.from(text), executable };
}

function jsonFile(path: string, value: object): UnhashedFile {
  return fileOf(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** Claude Code runs identical commands once, so identical hooks have to be started by one command. */
function shared(known: Map<string, Wrapped>, each: Decided): Wrapped {
  const own = wrap(each);
  // The launcher keeps the time itself, and knows only one hook's.
  const seconds = own.route === "launcher" ? secondsOf(own.hook) : undefined;
  const key = JSON.stringify([samenessOf(each.hook, each.terms), own.root, own.refusal, seconds]);
  const first = known.get(key);
  if (first === undefined) {
    known.set(key, own);
    return own;
  }
  first.twins = [...(first.twins ?? []), own.ticket];
  return { ...own, hook: { ...own.hook, name: first.hook.name } };
}

/** A skill's hooks run by the agent's rules, and never grant. */
function skillFile(sealed: Approved<Sealed>, skill: SkillHooks, all: Wrapped[]): UnhashedFile {
  const { id, hash } = skill.boundary;
  const hooks: Record<string, object[]> = {};
  for (const hook of skill.hooks) {
    const { event, matcher } = hook;
    const terms = { ...triggerOf(hook), order: 0, failOpen: true, agentRules: true };
    // The same hook may be in a skill that another approval covers.
    const own = { ...hook, name: `${hook.name}.${hash.slice(0, 8)}` };
    const decided = {
      hook: own,
      id,
      hash,
      terms,
      isStale: false,
      version: sealed,
      isInSkill: true,
    };
    const wrapped = isWatched(terms) ? wrap(decided) : undefined;
    const handler = wrapped ? wrappedHandler(sealed, wrapped) : ownHandler(hook);
    hooks[event] = [...(hooks[event] ?? []), { matcher, hooks: [handler] }];
    all.push(...(wrapped ? [wrapped] : []));
  }
  return skill.declaring(hooks);
}

/** Starts the sandbox with the session, if the first prompt will wait for it and no hook starts it then. */
function aheadEntry({ record }: Approved<Sealed>, all: Wrapped[]): Record<string, object[]> {
  const isConfined = ({ ticket }: Wrapped): boolean =>
    record.boundaries.some(({ id, access }) => id === boundaryIn(ticket) && access?.confined);
  const first = all.find(
    (each) =>
      each.hook.event === "UserPromptSubmit" && each.route !== "launcher" && isConfined(each),
  );
  if (!HAS_KEEPERS || first === undefined) {
    return {};
  }
  const command = `"${WRAPPER}" ${AHEAD} ${shellWord(first.hook.name)}`;
  return { SessionStart: [{ hooks: [{ type: "command", command }] }] };
}

/** The files that declare a plugin's approved hooks, by their paths from its root. */
export function hookFiles(
  sealed: Approved<Sealed>,
  { guardsOnly = false }: { guardsOnly?: boolean } = {},
): UnhashedFile[] {
  const hooks: Record<string, object[]> = {};
  const known = new Map<string, Wrapped>();
  for (const each of decidedHooks(sealed)) {
    if (needsGrant(each) || (guardsOnly && !isGuard(each.terms))) {
      continue;
    }
    const { event, matcher } = each.terms;
    const wrapped = isWatched(each.terms) || each.isStale ? shared(known, each) : undefined;
    const handler = wrapped ? wrappedHandler(sealed, wrapped) : ownHandler(each.hook);
    hooks[event] = [...(hooks[event] ?? []), { matcher, hooks: [handler] }];
  }
  const all = [...known.values()];
  const declared = { ...aheadEntry(sealed, all), ...hooks };
  const skills = guardsOnly ? [] : skillHooks(sealed).map((each) => skillFile(sealed, each, all));
  const hasWrapper = all.length > 0 && !IS_WINDOWS;
  return [
    ...skills,
    ...(Object.keys(hooks).length > 0 ? [jsonFile("hooks/hooks.json", { hooks: declared })] : []),
    ...(hasWrapper ? [fileOf(WRAPPER_FILE, wrapperScript(sealed.workspace, all), true)] : []),
    ...(all.length > 0 ? [jsonFile(WRAPPED_FILE, all)] : []),
  ];
}
