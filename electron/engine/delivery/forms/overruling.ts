import type { Offer } from "../../state/deliveries-schema.ts";
import type { WantedEntry } from "../plan-entries.ts";
import type { Survey } from "../survey.ts";
import { listedFor } from "../whole/marketplace.ts";
import { pluginKey } from "../whole/names.ts";

/** Switches another agent's whole plugins off for one that has them in its own form already. */
export function overrulingEntries({ workspace, places }: Survey, offers: Offer[]): WantedEntry[] {
  return [...places].flatMap(([agent, { overruling }]) => {
    if (overruling === undefined) {
      return [];
    }
    return listedFor(overruling.agent, offers).map(({ id }): WantedEntry => {
      const path = ["enabledPlugins", pluginKey(workspace, id)];
      return {
        kind: "marketplace",
        name: path.join("."),
        agents: [agent],
        entry: { file: overruling.file, type: "json-key", path, value: false },
      };
    });
  });
}
