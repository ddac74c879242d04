import {
  type DeliveryPlan,
  incompleteBesidesPackages,
  type PlanAction,
  type PlanStep,
  placeOfStep,
} from "../../../shared/delivery.ts";
import { joinHints } from "../../../shared/hint.ts";
import { advice } from "./hints.ts";
import { columns, section } from "./layout.ts";
import { packageLines, statusLines } from "./status-text.ts";
import { type Line, type Span, type Style, styled } from "./terminal.ts";

const ACTIONS: Record<PlanAction, { done: string; style: Style }> = {
  write: { done: "wrote", style: "green" },
  update: { done: "updated", style: "cyan" },
  repair: { done: "repaired", style: "yellow" },
  remove: { done: "removed", style: "yellow" },
  conflict: { done: "conflict", style: "red" },
};

function stepRows(step: PlanStep, isApplied: boolean): Span[][] {
  const { done, style } = ACTIONS[step.action];
  const row = [styled(style, isApplied ? done : step.action), placeOfStep(step)];
  const why = [
    step.extension && step.action === "conflict" ? `${step.extension}:` : "",
    step.reason,
    step.hint,
  ];
  const explained = joinHints(...why);
  return explained === "" ? [row] : [row, ["", styled("dim", advice(explained))]];
}

export function planLines(plan: DeliveryPlan, isApplied: boolean): Line[] {
  const { steps, packages, notes } = plan;
  return [
    ...columns(steps.flatMap((step) => stepRows(step, isApplied))),
    ...section("Packages", packageLines(packages)),
    ...section("Not delivered in full", statusLines(incompleteBesidesPackages(plan))),
    ...section("Note", notes.map(advice)),
  ];
}
