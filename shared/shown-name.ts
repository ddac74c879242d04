import type { Contribution } from "./extension.ts";

/** Claude Code lists a plugin's skill by its folder, and other agents by its frontmatter. */
export function shownName(contribution: Contribution): string {
  const listedAs = contribution.kind === "skill" ? contribution.listedAs : undefined;
  return listedAs === undefined
    ? contribution.name
    : `${listedAs} (${contribution.name} outside Claude Code)`;
}
