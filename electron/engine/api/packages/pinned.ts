import { Refusal } from "../../../../shared/failure.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { examine } from "../../review/examine.ts";
import { ledgerKey, readLedger } from "../../state/ledger.ts";
import { isTreeIntact } from "../../state/package-trees.ts";
import type { Answer } from "../../trust/boundaries.ts";
import type { Context } from "../decide.ts";
import { reviewNamed } from "../review.ts";
import { fetchAhead, shownTree } from "./resolve.ts";
import { withPackages } from "./review.ts";

function isSealedAlready(workspace: Workspace, { extension }: Package, pin: Answer): boolean {
  const record = readLedger(workspace).records.get(ledgerKey(extension));
  const seal = record?.boundaries.find(({ id }) => id === pin.id)?.packages;
  return seal?.hash === pin.hash && isTreeIntact(workspace.home, seal);
}

/**
 * Fetches the packages behind a hash that comes with no review, as a script's or a reviewer's.
 * False where it covers other packages than those that are found.
 */
export async function fetchPinned(context: Context, name: string, pin: Answer): Promise<boolean> {
  if (!pin.id.startsWith("mcp:")) {
    return true;
  }
  const plain = await reviewNamed(context.workspace, name);
  const own = examine(plain.current).boundaries.find(({ id }) => id === pin.id);
  if (own === undefined) {
    return true;
  }
  const shown = shownTree(own.hash, pin.hash);
  if (shown !== undefined) {
    if (!isSealedAlready(context.workspace, plain.current, pin)) {
      await fetchAhead(shown, context.access);
    }
    return true;
  }
  const { review } = await withPackages(context, plain);
  const { sealing, hash } = review.boundaries.find(({ id }) => id === pin.id) ?? {};
  if (sealing?.state === "unavailable") {
    throw Refusal.from(sealing.error);
  }
  if (sealing?.state === "sealed" && sealing.damaged) {
    await fetchAhead(sealing.tree, context.access);
  }
  return pin.hash === hash || pin.hash === own.hash;
}
