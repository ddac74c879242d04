import type { Requirement } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { ledgerKey } from "../../state/ledger.ts";
import { type Approved, approvedProgram, type Sealed } from "../../trust/approved.ts";
import { settingsInForce } from "../../trust/settings.ts";
import type { Served } from "../served.ts";

/** What it takes to start one plugin, as things stand. */
export interface Launch {
  sealed: Approved<Sealed>;
  settings: Record<string, unknown>;
  /** The plugins that start first. An optional one that cannot be used is left out. */
  needs: { launch: Launch; optional: boolean }[];
  /** Greater than that of everything it needs. */
  height: number;
}

interface Search {
  served: Served;
  /** By `ledgerKey`, so that a plugin that many need is looked at once. */
  launches: Map<string, Promise<Launch>>;
}

/** Unlike any other obstacle, it is not excused by `optional`, because no order would be right. */
class Cycle extends Refusal {
  constructor(ids: string[]) {
    const hint = "One of these plugins must drop its dependency. Tell their authors.";
    super("requirement-unmet", `Dependency cycle: ${ids.join(" needs ")}.`, hint);
  }
}

export function unmetBy(dependent: Sealed, id: string, { message, hint }: Refusal): Refusal {
  const what = `${dependent.id} needs ${id}, which cannot start.`;
  return new Refusal("requirement-unmet", `${what} ${message}`, hint);
}

async function findRequired(
  dependent: Sealed,
  { id, versions }: Requirement,
  served: Served,
): Promise<Approved<Sealed>> {
  const sealed = await served.require({ kind: "plugin", id }).catch((error: unknown) => {
    if (!(error instanceof Refusal)) {
      throw error;
    }
    const message = `Required plugin is missing: ${dependent.id} needs ${id}.`;
    throw error.code === "not-found"
      ? new Refusal("requirement-unmet", message, `Install and enable ${id}.`)
      : new Refusal("requirement-unmet", `${message} ${error.message}`, error.hint);
  });
  const { version = "no version" } = sealed.content.extension;
  const { default: satisfies } = await import("semver/functions/satisfies.js");
  if (versions !== undefined && !satisfies(version, versions)) {
    throw new Refusal(
      "requirement-unmet",
      `${dependent.id} needs ${id} ${versions}, and the one that is enabled has ${version}.`,
      `Install a version of ${id} that fits, or update ${dependent.id}.`,
    );
  }
  return sealed;
}

async function planRequired(
  dependent: Sealed,
  requirement: Requirement,
  trail: Sealed[],
  search: Search,
): Promise<Launch> {
  const sealed = await findRequired(dependent, requirement, search.served);
  const key = ledgerKey(sealed);
  if (trail.some((each) => ledgerKey(each) === key)) {
    throw new Cycle([...trail, sealed].map(({ id }) => id));
  }
  const launch = search.launches.get(key) ?? plan(sealed, trail, search);
  search.launches.set(key, launch);
  return launch.catch((error: unknown) => {
    const isOwnFault = error instanceof Refusal && !(error instanceof Cycle);
    throw isOwnFault ? unmetBy(dependent, sealed.id, error) : error;
  });
}

async function plan(sealed: Approved<Sealed>, trail: Sealed[], search: Search): Promise<Launch> {
  const { program, requires = [] } = sealed.content.extension;
  // A dependency whose code awaits approval cannot start.
  if (program !== undefined && trail.length > 0) {
    approvedProgram(sealed);
  }
  const settings = settingsInForce(sealed);
  const needs: Launch["needs"] = [];
  for (const requirement of requires) {
    const { optional } = requirement;
    try {
      const launch = await planRequired(sealed, requirement, [...trail, sealed], search);
      needs.push({ launch, optional });
    } catch (error) {
      if (!optional || !(error instanceof Refusal) || error instanceof Cycle) {
        throw error;
      }
    }
  }
  const height = Math.max(0, ...needs.map(({ launch }) => launch.height + 1));
  return { sealed, settings, needs, height };
}

/** Refuses when a setting or a dependency keeps the plugin from starting. Nothing is run. */
export async function planLaunch(sealed: Approved<Sealed>, served: Served): Promise<Launch> {
  try {
    return await plan(sealed, [], { served, launches: new Map() });
  } catch (error) {
    throw error instanceof Refusal ? error.about({ extension: refKey(sealed) }) : error;
  }
}
