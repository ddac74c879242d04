import type { Boundary } from "./review.ts";

/** Whether it is a command hook. Those of one plugin have the same folders, and so one access. */
export function sharesAccess({ kind, confinement }: Boundary): boolean {
  return kind === "hook" && confinement !== undefined;
}

/** The hooks whose access is stated once for all. None, unless there are several and they agree. */
export function statedTogether(boundaries: Boundary[]): Boundary[] {
  const hooks = boundaries.filter(sharesAccess);
  const kinds = new Set(hooks.map(({ confinement }) => JSON.stringify(confinement)));
  return hooks.length > 1 && kinds.size === 1 ? hooks : [];
}

export const SHARED_BY_HOOKS = "A change of access holds for all of the plugin's command hooks.";
