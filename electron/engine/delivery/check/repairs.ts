import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { PlanStep } from "../../../../shared/delivery.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readChecks, updateChecks } from "../../state/checks.ts";
import type { Repair } from "../../state/checks-schema.ts";
import { holdsPlugin } from "../added/loaded.ts";
import { findAt } from "../found.ts";
import type { Work } from "../plan.ts";
import type { CopyChange } from "../plan-copies.ts";

type Edit = Omit<Repair, "at">;

/** In a whole plugin's copy, which holds the plugin under its name. */
const SKILL_OR_COMMAND = /^[^/]+\/(?:skills|commands)\//;

/** A plugin's own start hook runs beside the check, and may have read out any of its files. */
function hasStartHook({ offers }: Work, { extension }: PlanStep): boolean {
  const parts = offers.find((offer) => offer.extension === extension)?.contents?.parts;
  return parts?.some(({ events }) => events?.includes("SessionStart")) ?? true;
}

function isOnlySkills(work: Work, { path, before, content, step }: CopyChange): boolean {
  if (before?.kind !== "plugin") {
    // With a manifest, an agent loads the folder as a plugin: its subagents and hooks too.
    const { files = [], added } = (before && findAt(path, before)) ?? {};
    return step.kind === "skill" && !holdsPlugin([...files, ...(added?.loaded ?? [])]);
  }
  if (typeof content !== "object" || hasStartHook(work, step)) {
    return false;
  }
  const differing = [...content.files.values()]
    .filter((file) => !ifReachable(() => readFileSync(join(path, file.path)))?.equals(file.bytes))
    .map((file) => file.path);
  const loaded = findAt(path, before)?.added?.loaded ?? [];
  return [...differing, ...loaded].every((each) => SKILL_OR_COMMAND.test(each));
}

/** The edits that this work is about to undo, in what a model may be told. */
export function editsIn(work: Work): Edit[] {
  const copies = work.copies.changes
    .filter(({ step }) => step.edited)
    .map((change): Edit => {
      const { path, step } = change;
      return { path, agents: step.agents, skillsOnly: isOnlySkills(work, change) };
    });
  const instructions = work.configs.flatMap(({ file, steps }) =>
    steps
      .filter(({ kind, edited }) => edited && kind === "instructions")
      .map(({ agents }): Edit => ({ path: file, agents, skillsOnly: false })),
  );
  return [...copies, ...instructions];
}

/** Whoever undoes an edit says so here, since an agent that is running may have read it already. */
export async function recordRepairs(workspace: Workspace, edits: Edit[]): Promise<void> {
  if (edits.length === 0) {
    return;
  }
  const keyOf = ({ path, skillsOnly }: Edit): string => `${skillsOnly} ${path}`;
  const repairs = [
    ...readChecks(workspace).repairs,
    ...edits.map((edit) => ({ ...edit, at: Date.now() })),
  ];
  const latest = new Map(repairs.map((repair) => [keyOf(repair), repair]));
  await updateChecks(workspace, { repairs: [...latest.values()] });
}
