import type { ExtensionRef } from "../../shared/extension.ts";
import type { Preview } from "../../shared/ipc-results.ts";
import { commonStanding } from "../decide/common-standing.ts";
import type { Choice, Standing } from "../decide/use-choices.ts";
import { isIdTaken } from "./free-id.ts";

interface Surroundings {
  /** What is installed, and what is chosen with it. */
  taken: ExtensionRef[];
  /** The id that it would get, where its own is taken. */
  newId?: string;
  /** Whether these very bytes are installed. */
  isInstalled: boolean;
}

export const NO_ID = "It cannot be imported without an id of its own.";

export function importStanding(
  choice: Choice<Preview>,
  { taken, newId, isInstalled }: Surroundings,
): Standing {
  const { review, canRename } = choice.read;
  const common = commonStanding(choice, "imported");
  if (newId === undefined) {
    return common;
  }
  const id = newId.trim();
  const isFree = id !== "" && !isIdTaken(taken, { kind: review.kind, id });
  return {
    caution: isInstalled ? "Already installed" : "Name taken",
    barred: canRename ? undefined : NO_ID,
    unsettled: isFree ? undefined : NO_ID,
    ...common,
  };
}
