import {
  type DeliveryState,
  type DeliveryStatus,
  groupParts,
  groupStatuses,
  partNames,
  stateName,
} from "../../../shared/delivery.ts";
import { partTitle } from "../../../shared/part-names.ts";
import { advice } from "./hints.ts";
import { columns } from "./layout.ts";
import { type Line, type Span, type Style, styled } from "./terminal.ts";

const STYLES: Record<DeliveryState, Style> = {
  delivered: "green",
  partial: "yellow",
  pending: "cyan",
  disabled: "dim",
  blocked: "yellow",
  revoked: "yellow",
  drifted: "red",
  conflicted: "red",
};

/** Groups that follow each other with one next step are told it once. */
function partRows({ parts = [] }: DeliveryStatus): Span[][] {
  const groups = groupParts(parts).map((group) => ({ ...group, step: advice(group.hint) }));
  return groups.flatMap(({ parts: names, reason, step }, index) => [
    ["", `${partNames(names)}: ${reason}`],
    ...(groups[index + 1]?.step === step ? [] : [["", styled("dim", `  ${step}`)]]),
  ]);
}

function statusRows(status: DeliveryStatus, agents: string): Span[][] {
  const { extension, state, reason, hint, parts } = status;
  const ownHint = hint === parts?.[0]?.hint ? undefined : hint;
  const details = [status.package?.path, reason, ownHint].filter((each) => each !== undefined);
  return [
    [styled(STYLES[state], stateName(state)), `${extension}, for ${agents}`],
    ...details.map((detail) => ["", styled("dim", advice(detail))]),
    ...partRows(status),
  ];
}

/** One that is withheld is among the parts, where there are any. */
function componentRows({ package: native, parts }: DeliveryStatus): Span[][] {
  return (native?.components ?? [])
    .filter(({ outcome }) => parts === undefined || outcome !== "withheld")
    .map(({ id, outcome, description }) => [
      "",
      `${partTitle(id)}: ${outcome}. ${advice(description)}`,
    ]);
}

function rowsOf(statuses: DeliveryStatus[], more: (status: DeliveryStatus) => Span[][]): Span[][] {
  return groupStatuses(statuses).flatMap(({ status, agents }) => [
    ...statusRows(status, agents.join(", ")),
    ...more(status),
  ]);
}

export function statusLines(statuses: DeliveryStatus[]): Line[] {
  return columns(rowsOf(statuses, () => []));
}

export function packageLines(statuses: DeliveryStatus[]): Line[] {
  return columns(rowsOf(statuses, componentRows));
}
