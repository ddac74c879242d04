import type { DeliveryState, DeliveryStatus } from "../../../shared/delivery.ts";
import { advice } from "./hints.ts";
import { columns } from "./layout.ts";
import { type Line, type Span, type Style, styled } from "./terminal.ts";

const STYLES: Record<DeliveryState, Style> = {
  delivered: "green",
  pending: "cyan",
  disabled: "dim",
  blocked: "yellow",
  revoked: "yellow",
  drifted: "red",
  conflicted: "red",
};

function statusRows(status: DeliveryStatus, agents: string): Span[][] {
  const { extension, state, reason, hint } = status;
  const details = [status.package?.path, reason, hint].filter((each) => each !== undefined);
  return [
    [styled(STYLES[state], state), `${extension}, for ${agents}`],
    ...details.map((detail) => ["", styled("dim", advice(detail))]),
  ];
}

function componentRows({ package: native }: DeliveryStatus): Span[][] {
  return (native?.components ?? []).map(({ id, outcome, description }) => [
    "",
    `${id}: ${outcome}. ${advice(description)}`,
  ]);
}

/** Agents in which an extension stands alike share their rows. */
function rowsOf(statuses: DeliveryStatus[], more: (status: DeliveryStatus) => Span[][]): Span[][] {
  const groups = new Map<string, { status: DeliveryStatus; agents: string[] }>();
  for (const status of statuses) {
    const key = JSON.stringify([
      status.extension,
      status.state,
      status.reason,
      status.package?.path,
    ]);
    groups.set(key, { status, agents: [...(groups.get(key)?.agents ?? []), status.agent] });
  }
  return [...groups.values()].flatMap(({ status, agents }) => [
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
