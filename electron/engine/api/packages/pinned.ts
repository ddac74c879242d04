import { Refusal } from "../../../../shared/failure.ts";
import { examine } from "../../review/examine.ts";
import { sameHash } from "../../trust/accept.ts";
import type { Answer } from "../../trust/boundaries.ts";
import type { Context } from "../decide.ts";
import { reviewNamed } from "../review.ts";
import { shownTree } from "./resolve.ts";
import { withPackages } from "./review.ts";

/**
 * Fetches the packages behind a hash that comes with no review. A boundary's own hash, which a
 * script or a signed review may hold, covers none, and so gets those that a review would show.
 */
export async function withFetchedPackages<Pin extends Answer>(
  context: Context,
  name: string,
  pin: Pin,
): Promise<Pin> {
  if (!pin.id.startsWith("mcp:")) {
    return pin;
  }
  const plain = await reviewNamed(context.workspace, name);
  const own = examine(plain.current).boundaries.find(({ id }) => id === pin.id);
  if (own === undefined || shownTree(own.hash, pin.hash) !== undefined) {
    return pin;
  }
  const { review } = await withPackages(context, plain);
  const boundary = review.boundaries.find(({ id }) => id === pin.id);
  if (boundary?.sealing?.state === "unavailable") {
    throw Refusal.from(boundary.sealing.error);
  }
  return boundary && sameHash(pin.hash, own.hash) ? { ...pin, hash: boundary.hash } : pin;
}
