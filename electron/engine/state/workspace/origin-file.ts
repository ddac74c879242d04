import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Placement } from "../../../../shared/extension.ts";
import { isObject } from "../../../../shared/json-object.ts";
import { claimOf, type LockedOrigin } from "../../../../shared/origin.ts";
import type { ClaimedOrigin, Origin } from "../../../../shared/review.ts";
import { ifJson } from "../../base/config/if-json.ts";
import { ORIGIN_FILE } from "../../base/snapshot/take.ts";
import type { SourceTree } from "../../base/snapshot/tree.ts";
import { packageRoot } from "../../formats/package-root.ts";
import { sharedPlacement } from "./claimed-placement.ts";

const MAX_FIELD_LENGTH = 1024;

function field(value: unknown): string | undefined {
  return typeof value === "string" ? value.slice(0, MAX_FIELD_LENGTH) : undefined;
}

/** The file is outside the digest and decides nothing, so one that cannot be read claims nothing. */
export async function readClaimedOrigin(tree: SourceTree): Promise<ClaimedOrigin | undefined> {
  const root = packageRoot(tree);
  const file = root.find(ORIGIN_FILE);
  const claim = ifJson(file && (await root.peek(file)));
  const { repository: named, ref, commit, path, entry } = isObject(claim) ? claim : {};
  const repository = field(named);
  if (repository === undefined) {
    return undefined;
  }
  return {
    repository,
    ref: field(ref),
    commit: field(commit),
    path: field(path),
    entry: field(entry),
  };
}

/** The file is meant to be committed, so it names no path on this computer. */
export function writeOriginFile(
  folder: string,
  origin: LockedOrigin | Origin | undefined,
  placed?: Placement,
): void {
  const claim = origin && claimOf(origin);
  const placement = sharedPlacement(placed);
  if (claim !== undefined || placement !== undefined) {
    const json = JSON.stringify({ version: 1, ...claim, placement }, null, 2);
    writeFileSync(join(folder, ORIGIN_FILE), `${json}\n`);
  }
}
