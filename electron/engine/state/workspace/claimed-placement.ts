import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Placement } from "../../../../shared/extension.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { KIB } from "../../base/snapshot/profile.ts";
import { ORIGIN_FILE } from "../../base/snapshot/take.ts";
import { textOf } from "../../base/snapshot/text.ts";
import type { SharedPlacement } from "./shared-placement-schema.ts";
import isShared from "./shared-placement-schema.ts?guard";

const MAX_BYTES = 16 * KIB;

/** The part of a placement that travels with a clone. It names things, and approves none. */
export function sharedPlacement(placement: Placement | undefined): SharedPlacement | undefined {
  const { sourceId, selected, module } = placement ?? {};
  return (sourceId ?? module) === undefined ? undefined : { sourceId, selected, module };
}

/** For a folder that no ledger here knows. An origin file that cannot be read claims nothing. */
export function claimedPlacement(folder: string): SharedPlacement | undefined {
  const file = join(folder, ORIGIN_FILE);
  try {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    const text =
      stats?.isFile() && stats.size <= MAX_BYTES ? textOf(readFileSync(file)) : undefined;
    const claim: unknown = JSON.parse(text ?? "null")?.placement;
    return isShared(claim) ? (claim as SharedPlacement) : undefined;
  } catch (error) {
    if (!(error instanceof SyntaxError)) {
      expectedFailure(error);
    }
    return undefined;
  }
}
