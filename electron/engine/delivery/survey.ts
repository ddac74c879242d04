import { join } from "node:path";
import type { AgentId } from "../../../shared/delivery.ts";
import type { Places } from "../agents/adapter.ts";
import { ADAPTERS } from "../agents/table.ts";
import type { Workspace } from "../base/workspace.ts";
import { readDeliveries } from "../state/deliveries.ts";
import type { CopyKind, Item, Link, OwnedCopy } from "../state/deliveries-schema.ts";
import { sealedFiles } from "./added/sealed-files.ts";
import { type Caution, hooksSwitchedOff } from "./cautions.ts";
import { type Destination, Destinations } from "./destinations.ts";
import { type Found, findAt, type Known } from "./found.ts";
import { marketplaceFolder } from "./whole/names.ts";

const FOLDERS = {
  skill: "skills",
  command: "commands",
  agent: "agents",
  instructions: "rules",
  package: "packages",
} as const satisfies Partial<Record<CopyKind, keyof Places>>;

/** One look at the folders of the linked agents, in which nothing is hashed twice. */
export class Survey {
  readonly workspace: Workspace;
  readonly links: Link[];
  readonly destinations: Destinations;
  readonly places: Map<AgentId, Places>;
  /** For each agent that runs none of Plugseal's hooks, the reason. */
  readonly hooksOff: Map<AgentId, Caution | undefined>;
  readonly #found = new Map<string, Found>();
  #records: Map<string, OwnedCopy> | undefined;

  constructor(workspace: Workspace, links: Link[]) {
    this.workspace = workspace;
    this.links = links;
    this.destinations = new Destinations(workspace);
    this.places = new Map(
      links.map(({ agent, userFolder }) => [agent, ADAPTERS[agent].places(workspace, userFolder)]),
    );
    this.hooksOff = new Map(links.map((link) => [link.agent, hooksSwitchedOff(workspace, link)]));
  }

  destinationOf(item: Pick<Item, "agent" | "kind" | "name" | "folder">): Destination {
    const { agent, kind, name } = item;
    if (kind === "plugin" || kind === "marketplace") {
      return { path: join(marketplaceFolder(this.workspace), name) };
    }
    const folder = this.places.get(agent)?.[item.folder ?? FOLDERS[kind]];
    if (folder === undefined) {
      throw new Error(`${agent} has no folder for a ${kind}.`);
    }
    return this.destinations.copy(join(folder, name));
  }

  find(path: string, kind: CopyKind): Found {
    const found = this.#found.get(path) ?? findAt(path, this.#known(path, kind));
    this.#found.set(path, found);
    return found;
  }

  #known(path: string, kind: CopyKind): Known {
    this.#records ??= new Map(
      readDeliveries(this.workspace).copies.map((copy) => [
        this.destinations.copy(copy.path).path,
        copy,
      ]),
    );
    const record = this.#records.get(path);
    const isUnlisted = record?.kind === "skill" && record.files === undefined;
    return isUnlisted && record.digest !== undefined
      ? { ...record, files: sealedFiles(this.workspace, { ...record, path }) }
      : { ...record, kind };
  }
}
