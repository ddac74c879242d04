import { useState } from "react";
import type { CallInput } from "../../shared/ipc.ts";
import { partName, partTitle } from "../../shared/part-names.ts";
import { PACKAGE, type RequiredPlugin, type Requirements } from "../../shared/requirements.ts";
import { refOf } from "../extensions/actions.ts";
import type { BoundaryControls } from "../review/controls.ts";
import {
  lacksReason,
  NO_TICKS,
  pinsOf,
  type Ticked,
  type TickState,
  ticksOf,
} from "../review/use-ticks.ts";

export interface PluginTicks {
  plugin: RequiredPlugin;
  /** Absent where nothing of it can be approved. */
  controls?: BoundaryControls;
  boundaries: Ticked[];
  /** The questions that are open, and those of them that are ticked. */
  pending: RequiredPlugin["questions"];
  answered: RequiredPlugin["questions"];
}

/** Each plugin has ticks of its own, since two can share a member and so a hash. */
export function usePartTicks({ plugins }: Requirements): PluginTicks[] {
  const [states, setStates] = useState(new Map<string, TickState>());
  return plugins.map((plugin) => {
    const { id, review, questions } = plugin;
    if (review === undefined || questions.length === 0) {
      return { plugin, boundaries: [], pending: [], answered: [] };
    }
    const set = (next: TickState): void => setStates(new Map(states).set(id, next));
    const { controls, ticked } = ticksOf(review, states.get(id) ?? NO_TICKS, set);
    const pending = questions.filter(({ approved }) => !approved);
    const answered = pending.filter(({ hash }) => controls.ticked.has(hash));
    return { plugin, controls, boundaries: ticked, pending, answered };
  });
}

/** Why these ticks cannot be approved as they are. Main checks the same again. */
export function obstacleIn(ticks: PluginTicks): string | undefined {
  const { plugin, boundaries, pending, answered } = ticks;
  const unticked = pending.filter((question) => !answered.includes(question));
  for (const { id, needs, obstacle } of answered) {
    const lacking = unticked.find((question) => needs.includes(question.id));
    if (lacking !== undefined) {
      const what = lacking.id === PACKAGE ? "its package" : `the ${partName(lacking.id)}`;
      return `${partTitle(id)} of ${plugin.id} needs ${what} ticked too.`;
    }
    if (obstacle !== undefined) {
      return `${partTitle(id)} of ${plugin.id}: ${obstacle}`;
    }
  }
  const risky = boundaries.find(lacksReason);
  return risky && `Say why you accept the risk of the ${partName(risky.id)} of ${plugin.id}.`;
}

export function answersOf(all: PluginTicks[]): CallInput<"approveRequirements">["plugins"] {
  return all
    .filter(({ answered }) => answered.length > 0)
    .map(({ plugin, boundaries, answered }) => {
      const digest = answered.find(({ id }) => id === PACKAGE)?.hash;
      return { ref: refOf(plugin), boundaries: pinsOf(boundaries), ...(digest && { digest }) };
    });
}
