import type { Contribution } from "../../../shared/extension.ts";
import type { Finding } from "../../../shared/review.ts";
import type { Package } from "../formats/package.ts";
import { examine } from "../review/examine.ts";
import { activeContent, holds } from "../review/findings/active-content.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { isApproved } from "./boundaries.ts";

const IGNORED_IN_AGENTS = ["frontmatter-hooks", "frontmatter-mcp", "permission-mode"];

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

/** The files that an agent loads for an item. A skill's scripts are not among them. */
export function filesLoadedWith(opened: Package, contribution: Contribution): string[] {
  const file = "file" in contribution ? contribution.file : undefined;
  const active = examine(opened).active;
  const held = active.map((each) => each.file).filter((path) => holds(contribution, path));
  return file === undefined ? [] : [file, ...held];
}

function awaitedFor(
  opened: Package,
  record: LedgerRecord,
  isLive: (finding: Finding) => boolean,
): Map<Contribution, string> {
  const { active: findings, boundaries } = examine(opened);
  const approved = new Set(
    boundaries.filter((boundary) => isApproved(record, boundary)).map(({ id }) => id),
  );
  const active = [...activeContent(findings, opened.extension.contributions)].map(([id, all]) => {
    return { id, files: [...new Set(all.filter(isLive).map(({ file }) => file))] };
  });
  const awaited = new Map<Contribution, string>();
  for (const contribution of opened.extension.contributions) {
    const own = boundaryOf(contribution);
    const needs = [
      own,
      contribution.kind === "tool-hook" ? `tool:${contribution.tool}` : undefined,
      ...active
        .filter(({ files }) => files.some((path) => holds(contribution, path)))
        .map(({ id }) => id),
    ];
    const lacking = needs.find((id) => id !== undefined && !approved.has(id));
    if (lacking !== undefined) {
      awaited.set(contribution, lacking);
    }
  }
  return awaited;
}

/** For each contribution that lacks an approval, the first boundary that it waits for. */
export function awaitedBoundaries(
  opened: Package,
  record: LedgerRecord,
): Map<Contribution, string> {
  return awaitedFor(opened, record, () => true);
}

/** The same inside a whole plugin, where Claude Code ignores some of an agent's fields. */
export function awaitedInPlugin(opened: Package, record: LedgerRecord): Map<Contribution, string> {
  const agents = new Set<string | undefined>();
  const others = new Set<string | undefined>();
  for (const each of opened.extension.contributions) {
    (each.kind === "agent" ? agents : others).add("file" in each ? each.file : undefined);
  }
  return awaitedFor(
    opened,
    record,
    ({ code, file }) => !agents.has(file) || others.has(file) || !IGNORED_IN_AGENTS.includes(code),
  );
}
