import type { SelectionOrigin, Standing, StandingReason } from "../../../../shared/closure.ts";
import type { ExtensionRef, Requirement } from "../../../../shared/extension.ts";
import type { Workspace } from "../../base/workspace.ts";
import { type Ledger, ledgerKey } from "../../state/ledger.ts";
import type { LedgerRecord, Summary } from "../../state/ledger-schema.ts";
import { Graph, type Known, requirementsOf, type Selection } from "./graph.ts";
import * as because from "./reasons.ts";

/** What is in service goes by the approved bytes, whatever has been imported since. */
export function recordedSummary({
  enabled,
  approval,
  imported,
}: LedgerRecord): Summary | undefined {
  return enabled ? approval : (imported ?? approval);
}

/** The bundles of a ledger, on the assumption that no file has changed. */
export function recordedBundles(ledger: Ledger): Known[] {
  return [...ledger.records.values()].flatMap((record) => {
    const { kind, id, enabled } = record;
    const summary = recordedSummary(record);
    const status = enabled ? "enabled" : "disabled";
    return summary?.bundle === undefined ? [] : [{ kind, id, summary, status, record }];
  });
}

function inactiveMembers(workspace: Workspace, plugin: Known): StandingReason[] {
  const approved = new Map(plugin.record?.boundaries.map(({ id, hash }) => [id, hash]));
  return (plugin.summary.bundle?.members ?? [])
    .filter(({ id, hash }) => approved.get(id) !== hash)
    .map(({ id }) => because.inactiveMember(workspace, plugin, id));
}

class Resolver {
  readonly #workspace: Workspace;
  readonly #graph: Graph;
  readonly #selection: Selection;
  readonly #obstacles = new Map<Known, StandingReason[]>();
  /** The plugins whose obstacles are being looked for, each required by the one before. */
  readonly #trail: Known[] = [];
  readonly #cycles = new Map<Known, StandingReason>();

  constructor(workspace: Workspace, graph: Graph) {
    this.#workspace = workspace;
    this.#graph = graph;
    this.#selection = graph.selection();
  }

  standingOf(plugin: Known): Standing {
    const declined = plugin.record?.declined;
    const known = { origins: this.#originsOf(plugin), declined };
    const winner = this.#selection.shadowed.get(plugin);
    if (winner !== undefined) {
      return { state: "shadowed", reasons: [because.shadowedBy(winner)], ...known };
    }
    if (declined !== undefined) {
      return {
        state: "declined",
        reasons: [because.declinedBy(this.#workspace, plugin, declined)],
        ...known,
      };
    }
    if (!this.#selection.wanted.has(plugin)) {
      return {
        state: "unselected",
        reasons: [because.unselected(this.#workspace, plugin)],
        ...known,
      };
    }
    const reasons = this.#obstaclesOf(plugin);
    return { state: reasons.length > 0 ? "blocked" : "selected", reasons, ...known };
  }

  #originsOf(plugin: Known): SelectionOrigin[] {
    const origins: (SelectionOrigin | false)[] = [
      plugin.summary.placement?.selected !== undefined && "source",
      plugin.record?.selected === true && "local",
      this.#selection.required.has(plugin) && "dependency",
    ];
    return origins.filter((origin) => origin !== false);
  }

  #obstaclesOf(plugin: Known): StandingReason[] {
    const known = this.#obstacles.get(plugin);
    if (known !== undefined) {
      return known;
    }
    this.#trail.push(plugin);
    const unmet = requirementsOf(plugin)
      .filter(({ optional }) => !optional)
      .flatMap((requirement) => this.#whyUnmet(plugin, requirement) ?? []);
    this.#trail.pop();
    const cycle = this.#cycles.get(plugin);
    const obstacles = [
      ...(cycle ? [cycle] : []),
      ...unmet,
      ...inactiveMembers(this.#workspace, plugin),
    ];
    this.#obstacles.set(plugin, obstacles);
    return obstacles;
  }

  #whyUnmet(plugin: Known, requirement: Requirement): StandingReason | undefined {
    const dependency = this.#graph.resolve(requirement);
    if (dependency === undefined) {
      const { id, identity = id } = requirement;
      return because.unresolved(identity, this.#graph.candidates(requirement));
    }
    if (this.#trail.includes(dependency)) {
      this.#noteCycle(dependency);
      return undefined;
    }
    const { state, reasons } = this.standingOf(dependency);
    if (state === "shadowed" || state === "declined" || state === "blocked") {
      return because.heldBy(dependency, state, reasons[0]?.hint ?? "");
    }
    const isActive = dependency.status === "enabled";
    return isActive ? undefined : because.inactiveDependency(this.#workspace, plugin, dependency);
  }

  #noteCycle(start: Known): void {
    const members = this.#trail.slice(this.#trail.indexOf(start));
    const reason = because.inCycle([...members, start]);
    for (const member of members) {
      this.#cycles.set(member, reason);
    }
  }
}

/** By `ledgerKey`. Only a bundle has a standing. */
export function standingsAmong(workspace: Workspace, plugins: Known[]): Map<string, Standing> {
  const bundles = plugins.filter(({ summary }) => summary.bundle !== undefined);
  const resolver = new Resolver(workspace, new Graph(bundles));
  return new Map(bundles.map((plugin) => [ledgerKey(plugin), resolver.standingOf(plugin)]));
}

/**
 * Reads nothing but the ledger, and is undefined for what is not a bundle. `assertInService` asks
 * this too, and also hashes what the bundle requires.
 */
export function standingOf(
  workspace: Workspace,
  ledger: Ledger,
  ref: ExtensionRef,
): Standing | undefined {
  return standingsAmong(workspace, recordedBundles(ledger)).get(ledgerKey(ref));
}

/** The records that the user has set aside. Like a disabled one's, their guards block nothing. */
export function setAside(ledger: Ledger): Set<LedgerRecord | undefined> {
  const bundles = recordedBundles(ledger);
  const { wanted } = new Graph(bundles).selection();
  const aside = bundles.filter((each) => each.record?.declined !== undefined || !wanted.has(each));
  return new Set(aside.map(({ record }) => record));
}
