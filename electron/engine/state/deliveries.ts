import { readState } from "../base/files/read-state.ts";
import type { Workspace } from "../base/workspace.ts";
import { deliveriesPath } from "./deliveries-path.ts";
import type { Deliveries } from "./deliveries-schema.ts";
import validate from "./deliveries-schema.ts?guard";

const VERSION = 1;

export function readDeliveriesAt(path: string): Deliveries | undefined {
  return readState<Deliveries>(path, { version: VERSION, validate });
}

/** The links of a workspace, and all that Plugseal owns in agents' folders, by real path. */
export function readDeliveries(workspace: Workspace): Deliveries {
  return (
    readDeliveriesAt(deliveriesPath(workspace)) ?? {
      version: VERSION,
      workspace: workspace.root,
      links: [],
      copies: [],
      entries: [],
      folders: [],
      offers: [],
    }
  );
}
