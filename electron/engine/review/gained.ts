import type { AgentContribution } from "../../../shared/extension.ts";
import type { Changes, ReviewedFile } from "../../../shared/review.ts";
import type { Package } from "../formats/package.ts";
import { reachOf } from "./reach/reach.ts";

/** A file can stay as it was and still be new here, since a changed script now leads to it. */
export function newlyRun(approved: Package | undefined, files: ReviewedFile[]): string[] {
  const run = files.filter(({ role }) => role === "run");
  const roles = approved && run.length > 0 ? reachOf(approved).roles : undefined;
  const ranBefore = ({ path, sha256 }: ReviewedFile): boolean =>
    roles?.get(path) === "run" && approved?.snapshot.files.get(path)?.sha256 === sha256;
  return run.filter((file) => !ranBefore(file)).map(({ path }) => path);
}

function agentsOf(opened: Package | undefined): AgentContribution[] {
  return opened?.extension.contributions.filter((each) => each.kind === "agent") ?? [];
}

export function widerAgents(
  approved: Package | undefined,
  current: Package,
): Changes["widerAgents"] {
  const limits = new Map(agentsOf(approved).map(({ name, tools }) => [name, tools]));
  return agentsOf(current).flatMap(({ name, tools }) => {
    const limit = limits.get(name);
    if (limit === undefined) {
      return [];
    }
    const allowed = new Set(limit);
    const added = tools?.filter((tool) => !allowed.has(tool));
    return added?.length === 0 ? [] : [{ name, tools: added }];
  });
}
