import { SYNC } from "../../../shared/common-hints.ts";
import type { AgentId, Blocker, DeliveryStatus, PlanStep } from "../../../shared/delivery.ts";
import { suggestIn } from "../../../shared/hint.ts";
import { refKey } from "../../../shared/workspace.ts";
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
import { componentsOf } from "./native/components.ts";
import { packageName } from "./native/package.ts";
import type { Survey } from "./survey.ts";
import { faultOfStep, syncHint } from "./wording.ts";

export type Scope = "composites" | "all";

/** One extension in one agent, with all that its status follows from besides the plan's steps. */
export interface Subject extends Pick<DeliveryStatus, "extension" | "agent" | "package"> {
  blocker?: Blocker;
  /** The kinds of config entry, shared by all extensions, that it depends on. */
  entries: PlanStep["kind"][];
  /** Set when it has hooks, and the agent runs none. */
  hooksOff?: Caution;
}

type Verdict = Pick<DeliveryStatus, "state" | "reason" | "hint">;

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

function entriesOf({ kind, record }: Slot, agent: AgentId, offer?: Offer): Subject["entries"] {
  const needs: (PlanStep["kind"] | false | undefined)[] = [
    kind === "plugin" && "gateway",
    record?.boundaries.some(({ hook }) => hook !== undefined) && "hook",
    offer?.settings.some((each) => each.agent === agent) && "instructions",
  ];
  return needs.filter((each) => typeof each === "string");
}

export async function subjectsOf(
  survey: Survey,
  ledger: Ledger,
  offers: Offer[],
  scope: Scope,
): Promise<Subject[]> {
  const { workspace, links } = survey;
  const offered = new Map(offers.map((offer) => [offer.extension, offer]));
  const slots = links.length > 0 ? findSlots(workspace, ledger) : [];
  const subjects: Subject[] = [];
  for (const slot of scope === "all" ? slots : slots.filter(isComposite)) {
    const extension = refKey(slot);
    const offer = offered.get(extension);
    const isWhole = offer?.holds.length === 0 || !isComposite(slot);
    const packages = isWhole ? offer?.packages : await blockedPackages(survey, slot);
    for (const { agent } of links) {
      const entries = entriesOf(slot, agent, offer);
      const native = packages?.find((each) => each.agent === agent);
      const place = native && survey.destinationOf({ ...native, kind: "package" }).path;
      subjects.push({
        extension,
        agent,
        blocker: offer
          ? offer.holds.find((each) => each.agent === agent)
          : disabled(workspace, slot),
        entries,
        hooksOff: entries.includes("hook") ? survey.hooksOff.get(agent) : undefined,
        package: native && {
          path: shownPath(workspace, place ?? ""),
          components: native.components,
        },
      });
    }
  }
  return subjects;
}

function verdictOf({ blocker, hooksOff }: Subject, steps: PlanStep[]): Verdict {
  if (blocker !== undefined) {
    const isLeft = steps.some(({ extension }) => extension !== undefined);
    const left = isLeft ? " What was delivered is still there, until a sync removes it." : "";
    return { state: blocker.state, reason: blocker.reason + left, hint: blocker.hint };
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
    ? { state: "delivered" }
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
    return { extension, agent, ...verdict, package: subject.package };
  });
}
