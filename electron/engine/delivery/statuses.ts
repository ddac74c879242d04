import { SYNC } from "../../../shared/common-hints.ts";
import type {
  AgentId,
  Blocker,
  DeliveryStatus,
  Omission,
  PlanStep,
} from "../../../shared/delivery.ts";
import { suggestIn } from "../../../shared/hint.ts";
import { refKey } from "../../../shared/workspace.ts";
import { type Handed, isThroughConfig } from "../agents/restriction.ts";
import { ADAPTERS } from "../agents/table.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Package } from "../formats/package.ts";
import type { Offer } from "../state/deliveries-schema.ts";
import type { Ledger } from "../state/ledger.ts";
import { openInstalled } from "../state/workspace/installed.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";
import type { Caution } from "./cautions.ts";
import { shownPath } from "./destinations.ts";
import { handedTo } from "./handed.ts";
import { componentsOf } from "./native/components.ts";
import { packageName } from "./native/package.ts";
import { restrictionsOf } from "./restrictions.ts";
import { type Shortfall, shortfallOf, type Verdict, verdictOn } from "./shortfall.ts";
import type { Survey } from "./survey.ts";
import { faultOfStep, syncHint } from "./wording.ts";

/** `offered`: only those with an offer, and nothing is read. `enabled`: those, and all composites. */
export type Scope = "offered" | "enabled" | "all";

/** One extension in one agent, with all that its status follows from besides the plan's steps. */
export interface Subject extends Pick<DeliveryStatus, "extension" | "agent" | "package"> {
  blocker?: Blocker;
  /** The kinds of config entry, shared by all extensions, that it depends on. */
  entries: PlanStep["kind"][];
  isEnabled: boolean;
  isComposite: boolean;
  /** Set when a composite plugin has hooks, and the agent runs none. */
  hooksOff?: Caution;
  shortfall: Shortfall;
}

function isComposite({ record }: Slot): boolean {
  return (record?.imported ?? record?.approval)?.bundle !== undefined;
}

function disabled(workspace: Workspace, slot: Slot): Blocker {
  const command = isComposite(slot) ? "plugin review" : "enable";
  return {
    state: "disabled",
    reason: "It is not enabled.",
    hint: suggestIn(workspace, "Review it.", command, slot),
  };
}

/** A composite plugin that is not delivered is read all the same, to show what it would become. */
async function blockedPackages(survey: Survey, slot: Slot): Promise<Offer["packages"]> {
  let opened: Package;
  try {
    opened = await openInstalled(survey.workspace, slot);
  } catch (error) {
    expectedFailure(error);
    return [];
  }
  const { record } = slot;
  const composite = opened.extension.bundle;
  if (composite === undefined || record === undefined) {
    return [];
  }
  return survey.links.flatMap(({ agent }) => {
    const layout = ADAPTERS[agent].packages;
    if (layout === undefined) {
      return [];
    }
    return {
      agent,
      name: packageName(composite, layout),
      components: componentsOf(opened, record, agent),
    };
  });
}

/** The kinds of step, shared by all extensions, that these parts depend on. */
function entriesOf(handed: Handed[], isSetting: boolean): Subject["entries"] {
  const needs: (PlanStep["kind"] | false)[] = [
    handed.some(isThroughConfig) && "gateway",
    handed.some(({ kind, route }) => kind === "hook" && route === "loose") && "hook",
    handed.some(({ route }) => route === "plugin") && "marketplace",
    isSetting && "instructions",
  ];
  return needs.filter((each) => each !== false);
}

/** `more` are the omissions that no offer holds, since they follow from the agents' files. */
export async function subjectsOf(
  survey: Survey,
  ledger: Ledger,
  offers: Offer[],
  scope: Scope,
  more: Omission[] = [],
): Promise<Subject[]> {
  const { workspace, links } = survey;
  const offered = new Map(offers.map((offer) => [offer.extension, offer]));
  const slots = links.length > 0 ? findSlots(workspace, ledger) : [];
  const agents = links.map((link) => ({ ...link, rule: restrictionsOf(workspace, link) }));
  const subjects: Subject[] = [];
  for (const slot of slots) {
    const extension = refKey(slot);
    const offer = offered.get(extension);
    const showsPackage = scope !== "offered" && isComposite(slot);
    if (offer === undefined && scope !== "all" && !showsPackage) {
      continue;
    }
    const isBlocked = showsPackage && offer?.holds.length !== 0;
    const packages = isBlocked ? await blockedPackages(survey, slot) : offer?.packages;
    for (const { agent, rule } of agents) {
      const isIts = (each: { agent: AgentId }): boolean => each.agent === agent;
      const handed = offer ? handedTo(survey, offer, agent) : [];
      const omitted = [
        ...(offer?.omissions.filter(isIts) ?? []),
        ...more.filter((each) => each.extension === extension && each.agents.includes(agent)),
      ];
      const entries = entriesOf(handed, offer?.settings.some(isIts) ?? false);
      const native = packages?.find(isIts);
      const place = native && survey.destinationOf({ ...native, kind: "package" }).path;
      const hasHooks = isComposite(slot) && entries.includes("hook");
      subjects.push({
        extension,
        agent,
        blocker: offer ? offer.holds.find(isIts) : disabled(workspace, slot),
        entries,
        isEnabled: offer !== undefined,
        isComposite: isComposite(slot),
        hooksOff: hasHooks ? survey.hooksOff.get(agent) : undefined,
        shortfall: shortfallOf(slot, omitted, handed, rule),
        package: native && {
          path: shownPath(workspace, place ?? ""),
          components: native.components,
        },
      });
    }
  }
  return subjects;
}

/** A sync removes what is left of a delivery, but for what is in conflict. */
function blockedVerdict({ state, reason, hint }: Blocker, steps: PlanStep[]): Verdict {
  const own = steps.filter(({ extension }) => extension !== undefined);
  const conflict = own.find(({ action }) => action === "conflict");
  if (conflict !== undefined) {
    const stays = faultOfStep(conflict).message;
    return { state, reason: `${reason} ${stays}`, hint: conflict.hint ?? hint };
  }
  const left = own.length > 0 ? " What was delivered is still there, until a sync removes it." : "";
  return { state, reason: reason + left, hint };
}

function verdictOf({ agent, blocker, hooksOff, shortfall }: Subject, steps: PlanStep[]): Verdict {
  if (blocker !== undefined) {
    return blockedVerdict(blocker, steps);
  }
  const conflict = steps.find(({ action }) => action === "conflict");
  if (conflict !== undefined) {
    return { state: "conflicted", reason: faultOfStep(conflict).message, hint: conflict.hint };
  }
  const drift = steps.find(({ action, edited }) => action === "repair" || edited);
  if (drift !== undefined) {
    return { state: "drifted", reason: faultOfStep(drift).message, hint: syncHint(drift) };
  }
  if (steps.length > 0) {
    return { state: "pending", reason: "It has changes that are not delivered yet.", hint: SYNC };
  }
  return hooksOff === undefined
    ? verdictOn(agent, shortfall)
    : { state: "disabled", reason: hooksOff.message, hint: hooksOff.hint };
}

/** `steps` are those that are still to do. */
export function statusesOf(subjects: Subject[], steps: PlanStep[]): DeliveryStatus[] {
  const byExtension = new Map<string | undefined, PlanStep[]>();
  for (const step of steps) {
    const group = byExtension.get(step.extension) ?? [];
    group.push(step);
    byExtension.set(step.extension, group);
  }
  return subjects.map((subject) => {
    const { extension, agent, entries } = subject;
    const shared = (byExtension.get(undefined) ?? []).filter(({ kind }) => entries.includes(kind));
    const its = [...(byExtension.get(extension) ?? []), ...shared];
    const verdict = verdictOf(
      subject,
      its.filter(({ agents }) => agents.includes(agent)),
    );
    const { parts } = subject.shortfall;
    const isTold = subject.blocker === undefined && parts.length > 0;
    const missing = isTold ? { parts } : {};
    return { extension, agent, ...verdict, ...missing, package: subject.package };
  });
}

/** The enabled extensions that an agent would lack, in part or whole, with no step left to do. */
export function incompleteAmong(subjects: Subject[]): DeliveryStatus[] {
  const enabled = subjects.filter(({ isEnabled }) => isEnabled);
  return statusesOf(enabled, []).filter(({ state }) => state !== "delivered");
}
