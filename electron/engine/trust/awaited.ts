import type { Contribution } from "../../../shared/extension.ts";
import type { Package } from "../formats/package.ts";
import { examine } from "../review/examine.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { isApproved } from "./boundaries.ts";

const ACTIVE_CONTENT = "active-content";

/** The boundary that a member, a local tool or its hook waits for, besides the digest. */
export function boundaryOf(contribution: Contribution): string | undefined {
  switch (contribution.kind) {
    case "local-tool":
      return `tool:${contribution.name}`;
    case "tool-hook":
      return `hook:${contribution.name}`;
    default:
      return "boundary" in contribution ? contribution.boundary : undefined;
  }
}

function holdsAny(contribution: Contribution, paths: string[]): boolean {
  const file = "file" in contribution ? contribution.file : undefined;
  // A skill is its whole folder.
  const folder = contribution.kind === "skill" ? file?.replace(/[^/]*$/, "") : undefined;
  return paths.some((path) => path === file || (folder !== undefined && path.startsWith(folder)));
}

/** For each contribution that lacks an approval, the first boundary that it waits for. */
export function awaitedBoundaries(
  opened: Package,
  record: LedgerRecord,
): Map<Contribution, string> {
  const { findings, boundaries } = examine(opened);
  const approved = new Set(
    boundaries.filter((boundary) => isApproved(record, boundary)).map(({ id }) => id),
  );
  const activeFiles = findings.filter((each) => each.exact !== undefined).map((each) => each.file);
  const awaited = new Map<Contribution, string>();
  for (const contribution of opened.extension.contributions) {
    const own = boundaryOf(contribution);
    const needs = [
      own,
      contribution.kind === "tool-hook" ? `tool:${contribution.tool}` : undefined,
      holdsAny(contribution, activeFiles) ? ACTIVE_CONTENT : undefined,
    ];
    const lacking = needs.find((id) => id !== undefined && !approved.has(id));
    if (lacking !== undefined) {
      awaited.set(contribution, lacking);
    }
  }
  return awaited;
}
