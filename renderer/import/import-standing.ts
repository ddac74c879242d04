import type { ExtensionRef } from "../../shared/extension.ts";
import type { Preview } from "../../shared/ipc-results.ts";
import type { Review } from "../../shared/review.ts";
import { commonStanding } from "../decide/common-standing.ts";
import type { Choice, Standing } from "../decide/use-choices.ts";
import { isIdTaken } from "./free-id.ts";

function skillHashes({ contributions, files }: Review): string[] {
  const paths = new Set(
    contributions.map((each) => (each.kind === "skill" ? each.file : undefined)),
  );
  return files.filter(({ path }) => paths.has(path)).map(({ sha256 }) => sha256);
}

/** A scan lists the skills inside a plugin too. Gives the plugin, among these, that brings one. */
export function pluginsBringing(reviews: Review[]): (review: Review) => string | undefined {
  const plugins = new Map(
    reviews
      .filter(({ kind }) => kind === "plugin")
      .flatMap((plugin) => skillHashes(plugin).map((hash) => [hash, plugin.name] as const)),
  );
  return ({ kind, files, manifestPath }) => {
    const manifest = kind === "skill" ? files.find(({ path }) => path === manifestPath) : undefined;
    return manifest && plugins.get(manifest.sha256);
  };
}

interface Surroundings {
  /** What is installed, and what is chosen with it. */
  taken: ExtensionRef[];
  /** The id that it would get, where its own is taken. */
  newId?: string;
  /** The plugin that brings it. */
  plugin?: string;
}

export const NO_ID = "It cannot be imported without an id of its own.";

export function importStanding(
  choice: Choice<Preview>,
  { taken, newId, plugin }: Surroundings,
): Standing {
  const { review, canRename } = choice.read;
  const common = commonStanding(choice, "imported");
  if (newId === undefined) {
    return { caution: plugin && `Comes with ${plugin}`, ...common };
  }
  const id = newId.trim();
  const isFree = id !== "" && !isIdTaken(taken, { kind: review.kind, id });
  return {
    caution: "Name taken",
    barred: canRename ? undefined : NO_ID,
    unsettled: isFree ? undefined : NO_ID,
    ...common,
  };
}
