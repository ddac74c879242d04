import { create } from "zustand";
import type { Failure } from "../../shared/failure.ts";
import type { Diagnosis, Verdict } from "../../shared/health.ts";
import { call } from "../state/bridge.ts";
import { waitIn } from "../state/wait-in.ts";

export type Tool = "Verify" | "Doctor";

export type HealthState =
  | { step: "closed" }
  | { step: "working"; tool: Tool }
  | { step: "failed"; tool: Tool; error: Failure }
  | { step: "verified"; tool: Tool; verdict: Verdict }
  | { step: "diagnosed"; tool: Tool; diagnosis: Diagnosis };

export const useHealth = create<HealthState>(() => ({ step: "closed" }));

function moveTo(state: HealthState): void {
  useHealth.setState(state, true);
}

export function closeHealth(): void {
  moveTo({ step: "closed" });
}

export async function verify(): Promise<void> {
  const tool = "Verify";
  const outcome = await waitIn(useHealth, { step: "working", tool }, call("verify", {}));
  if (outcome?.ok) {
    moveTo({ step: "verified", tool, verdict: outcome.value });
  } else if (outcome !== undefined) {
    moveTo({ step: "failed", tool, error: outcome.error });
  }
}

export async function doctor(job: "diagnose" | "repair"): Promise<void> {
  const tool = "Doctor";
  const outcome = await waitIn(useHealth, { step: "working", tool }, call(job, {}));
  if (outcome?.ok) {
    moveTo({ step: "diagnosed", tool, diagnosis: outcome.value });
  } else if (outcome !== undefined) {
    moveTo({ step: "failed", tool, error: outcome.error });
  }
}
