import type { Boundary } from "./review.ts";

/** Whether it covers command hooks. Those of one extension have the same folders, and so one access. */
export function sharesAccess({ kind, confinement }: Boundary): boolean {
  return (kind === "hook" || kind === "active-content") && confinement !== undefined;
}

/** The hooks whose access is stated once for all. None, unless there are several and they agree. */
export function statedTogether(boundaries: Boundary[]): Boundary[] {
  const hooks = boundaries.filter((each) => each.kind === "hook" && sharesAccess(each));
  const kinds = new Set(hooks.map(({ confinement }) => JSON.stringify(confinement)));
  return hooks.length > 1 && kinds.size === 1 ? hooks : [];
}

export const SHARED_BY_HOOKS = "A change of access holds for all of its command hooks.";

/** The warning for what an agent runs itself. It stands before any access that is stated. */
export function agentWarning({ leftToAgent, confinement }: Boundary): string | undefined {
  if (!leftToAgent) {
    return undefined;
  }
  return confinement?.access.confined
    ? "Only its command hooks are confined. Your agent runs the rest itself, with all that it can reach."
    : "Not confined: your agent runs this itself, with all that it can reach.";
}
