import type { Modes } from "./rules.ts";

export const DEFAULT_MODES: Modes = {
  approvalPolicy: { value: "on-request", origin: "default" },
  sandboxMode: { value: "workspace-write", origin: "default" },
  networkAccess: { value: true, origin: "default" },
};

type Mode = Modes[keyof Modes];

function strictness({ value }: Mode): number {
  if (value === "danger-full-access") {
    return -1;
  }
  return value === "never" || value === "read-only" || value === false ? 1 : 0;
}

export function isLooser(mode: Mode, than: Mode): boolean {
  return strictness(mode) < strictness(than);
}

/** Full access lifts the network switch, unless an organization has set that. */
export function isOffline({ networkAccess, sandboxMode }: Modes): boolean {
  const isLifted = sandboxMode.value === "danger-full-access" && networkAccess.origin !== "managed";
  return !networkAccess.value && !isLifted;
}

/** `base`, with each mode that `over` sets and `accepts` lets through. */
export function overlayModes(
  base: Modes,
  over: Partial<Modes>,
  accepts: (mode: Mode, replaced: Mode) => boolean = () => true,
): Modes {
  function choose<Each extends Mode>(replaced: Each, mode: Each | undefined): Each {
    return mode !== undefined && accepts(mode, replaced) ? mode : replaced;
  }
  return {
    approvalPolicy: choose(base.approvalPolicy, over.approvalPolicy),
    sandboxMode: choose(base.sandboxMode, over.sandboxMode),
    networkAccess: choose(base.networkAccess, over.networkAccess),
  };
}
