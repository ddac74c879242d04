import { useState } from "react";
import type { CodeAccess } from "../../shared/access.ts";
import { type Carried, carriedOver } from "../../shared/carry-over.ts";
import { sharesAccess } from "../../shared/hook-access.ts";
import { withChoice } from "../../shared/hook-policy.ts";
import type { CallInput } from "../../shared/ipc.ts";
import type { Boundary, Review } from "../../shared/review.ts";
import type { BoundaryControls } from "./controls.ts";

export type Ticked = Boundary & { acceptRisk?: string; access?: CodeAccess };

export type TickState = Pick<BoundaryControls, "ticked" | "policies" | "reasons" | "accesses">;

export interface Ticks {
  /** The boundaries of this review that are ticked and not yet approved, as they would be. */
  ticked: Ticked[];
  controls: BoundaryControls;
  clear: () => void;
}

export const NO_TICKS: TickState = { ticked: new Set(), policies: {}, reasons: {}, accesses: {} };

function toggled(hashes: ReadonlySet<string>, hash: string): ReadonlySet<string> {
  const next = new Set(hashes);
  if (!next.delete(hash)) {
    next.add(hash);
  }
  return next;
}

function accessKey(boundary: Boundary): string {
  return sharesAccess(boundary) ? "hooks" : boundary.hash;
}

/** The boundary as it would be approved. */
export function withChosenAccess(boundary: Boundary, state?: TickState): Boundary {
  const { approved, confinement } = boundary;
  const access = state?.accesses[accessKey(boundary)];
  return access && confinement && !approved
    ? { ...boundary, confinement: { ...confinement, access } }
    : boundary;
}

export function pinsOf(ticked: Ticked[]): CallInput<"enable">["extensions"][number]["boundaries"] {
  return ticked.map(({ id, hash, failOpen = false, failClosed, mayGrant, acceptRisk, access }) => ({
    id,
    hash,
    failOpen,
    ...(failClosed && { failClosed }),
    ...(mayGrant && { mayGrant }),
    ...(access && { access }),
    ...(acceptRisk !== undefined && { acceptRisk }),
  }));
}

export function lacksReason({ risks = [], acceptRisk }: Ticked): boolean {
  return risks.length > 0 && acceptRisk === undefined;
}

export function ticksOf(review: Review, state: TickState, set: (next: TickState) => void): Ticks {
  const { ticked, policies, reasons, accesses } = state;
  const pending = review.boundaries.filter(({ hash, approved }) => !approved && ticked.has(hash));
  return {
    ticked: pending.map((boundary) => ({
      ...boundary,
      ...withChoice(boundary, policies[boundary.hash]),
      access: accesses[accessKey(boundary)],
      acceptRisk: reasons[boundary.hash]?.trim() || undefined,
    })),
    controls: {
      ...state,
      onToggle: ({ hash }) => set({ ...state, ticked: toggled(ticked, hash) }),
      onTickAll: (parts) =>
        set({ ...state, ticked: new Set([...ticked, ...parts.map(({ hash }) => hash)]) }),
      onPolicy: ({ hash }, policy) => set({ ...state, policies: { ...policies, [hash]: policy } }),
      onChooseAccess: (boundary, access) => {
        const chosen = { ...access, hosts: access.hosts?.length ? access.hosts : undefined };
        set({ ...state, accesses: { ...accesses, [accessKey(boundary)]: chosen } });
      },
      onReason: ({ hash }, reason) => set({ ...state, reasons: { ...reasons, [hash]: reason } }),
    },
    clear: () => set(NO_TICKS),
  };
}

interface Choices {
  state: TickState;
  /** The hashes that started out ticked, and that `state` now speaks for. */
  offered: ReadonlySet<string>;
}

const NO_CHOICES: Choices = { state: NO_TICKS, offered: new Set() };

function withCarried(state: TickState, carried: Carried[]): TickState {
  const terms = Object.fromEntries(carried.map((each) => [each.boundary.hash, each.terms]));
  return {
    ...state,
    ticked: new Set([...state.ticked, ...Object.keys(terms)]),
    policies: { ...state.policies, ...terms },
  };
}

/** What was approved before starts out ticked. A review that reloads does not tick it again. */
export function useTicks(review: Review): Ticks {
  const [{ state, offered }, setChoices] = useState(NO_CHOICES);
  const fresh = carriedOver(review).filter(({ boundary }) => !offered.has(boundary.hash));
  const hashes = fresh.map(({ boundary }) => boundary.hash);
  const ticks = ticksOf(review, withCarried(state, fresh), (next) =>
    setChoices({ state: next, offered: new Set([...offered, ...hashes]) }),
  );
  return { ...ticks, clear: () => setChoices(NO_CHOICES) };
}
