import { create } from "zustand";
import type { Failure } from "../../shared/failure.ts";
import type { Packed, SignedPackage } from "../../shared/ipc-results.ts";
import { call } from "../state/bridge.ts";
import { waitIn } from "../state/wait-in.ts";

type AuthoringState =
  | { step: "closed" | "naming" | "packing" | "signing" }
  | { step: "signed"; signed: SignedPackage }
  | { step: "packed"; packed: Packed }
  | { step: "refused"; error: Failure };

export const useAuthoring = create<AuthoringState>(() => ({ step: "closed" }));

function moveTo(state: AuthoringState): void {
  useAuthoring.setState(state, true);
}

export function closeAuthoring(): void {
  moveTo({ step: "closed" });
}

export function startNewPackage(): void {
  moveTo({ step: "naming" });
}

export function startSigning(): void {
  moveTo({ step: "signing" });
}

export function showSigned(signed: SignedPackage): void {
  moveTo({ step: "signed", signed });
}

export async function packPackage(): Promise<void> {
  const outcome = await waitIn(useAuthoring, { step: "packing" }, call("packPackage", {}));
  if (outcome?.ok) {
    moveTo(outcome.value === null ? { step: "closed" } : { step: "packed", packed: outcome.value });
  } else if (outcome !== undefined) {
    moveTo({ step: "refused", error: outcome.error });
  }
}
