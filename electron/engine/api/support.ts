import { localToolsOf } from "../../../shared/declared-tools.ts";
import type { BoundarySupport } from "../../../shared/ipc-results.ts";
import { mappingOf } from "../delivery/native/mapping.ts";
import { toolBoundaryOf } from "../trust/boundaries.ts";
import type { OpenReview } from "../trust/review.ts";
import { obstacleTo } from "../trust/tool-obstacles.ts";

export function supportOf({ current: opened }: OpenReview): BoundarySupport[] {
  const { extension } = opened;
  const obstacles = new Map(
    localToolsOf(extension).map((tool) => [`tool:${tool.name}`, obstacleTo(tool)?.reason]),
  );
  return extension.boundaries.map(({ id }) => ({
    id,
    mappings: mappingOf(extension, id),
    obstacle: obstacles.get(toolBoundaryOf(opened, id) ?? id),
  }));
}
