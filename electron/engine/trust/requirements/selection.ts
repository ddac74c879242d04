import type { ExtensionRef, Requirement } from "../../../../shared/extension.ts";
import type {
  Selection,
  SelectionOrigin,
  SelectionReason,
} from "../../../../shared/requirements.ts";
import type { Workspace } from "../../base/workspace.ts";
import { type Ledger, ledgerKey } from "../../state/ledger.ts";
import type { LedgerRecord, Summary } from "../../state/ledger-schema.ts";
import { type Choice, Graph, type Known, requirementsOf } from "./graph.ts";
import * as because from "./reasons.ts";

/** What is in service goes by the approved bytes, whatever has been imported since. */
export function recordedSummary({
  enabled,
  approval,
  imported,
}: LedgerRecord): Summary | undefined {
  return enabled ? approval : (imported ?? approval);
}

/** The composite plugins of a ledger, on the assumption that no file has changed. */
export function recordedComposites(ledger: Ledger): Known[] {
  return [...ledger.records.values()].flatMap((record) => {
    const { kind, id, enabled } = record;
    const summary = recordedSummary(record);
    const status = enabled ? "enabled" : "disabled";
    return summary?.bundle === undefined ? [] : [{ kind, id, summary, status, record }];
  });
}

function inactiveMembers(workspace: Workspace, plugin: Known): SelectionReason[] {
  const approved = new Map(plugin.record?.boundaries.map(({ id, hash }) => [id, hash]));
  return (plugin.summary.bundle?.members ?? [])
    .filter(({ id, hash }) => approved.get(id) !== hash)
    .map(({ id }) => because.inactiveMember(workspace, plugin, id));
}

class Resolver {
  readonly #workspace: Workspace;
  readonly #graph: Graph;
  readonly #choice: Choice;
  readonly #obstacles = new Map<Known, SelectionReason[]>();
  /** The plugins whose obstacles are being looked for, each required by the one before. */
  readonly #trail: Known[] = [];
  readonly #cycles = new Map<Known, SelectionReason>();

  constructor(workspace: Workspace, graph: Graph) {
    this.#workspace = workspace;
    this.#graph = graph;
    this.#choice = graph.choose();
  }

  selectionOf(plugin: Known): Selection {
    const declined = plugin.record?.declined;
    const known = { origins: this.#originsOf(plugin), declined };
    const winner = this.#choice.shadowed.get(plugin);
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
    if (!this.#choice.wanted.has(plugin)) {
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
      this.#choice.required.has(plugin) && "dependency",
    ];
    return origins.filter((origin) => origin !== false);
  }

  #obstaclesOf(plugin: Known): SelectionReason[] {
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

  #whyUnmet(plugin: Known, requirement: Requirement): SelectionReason | undefined {
    const dependency = this.#graph.resolve(requirement);
    if (dependency === undefined) {
      const { id, identity = id } = requirement;
      return because.unresolved(identity, this.#graph.candidates(requirement));
    }
    if (this.#trail.includes(dependency)) {
      this.#noteCycle(dependency);
      return undefined;
    }
    const { state, reasons } = this.selectionOf(dependency);
    if (state === "shadowed" || state === "declined" || state === "blocked") {
      return because.blockedBy(dependency, state, reasons[0]?.hint ?? "");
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

/** By `ledgerKey`. Only a composite plugin has a selection. */
export function selectionsAmong(workspace: Workspace, plugins: Known[]): Map<string, Selection> {
  const composites = plugins.filter(({ summary }) => summary.bundle !== undefined);
  const resolver = new Resolver(workspace, new Graph(composites));
  return new Map(composites.map((plugin) => [ledgerKey(plugin), resolver.selectionOf(plugin)]));
}

/**
 * Reads nothing but the ledger, and is undefined for what is not a composite plugin. `assertInService` asks
 * this too, and also hashes what the composite plugin requires.
 */
export function selectionOf(
  workspace: Workspace,
  ledger: Ledger,
  ref: ExtensionRef,
): Selection | undefined {
  return selectionsAmong(workspace, recordedComposites(ledger)).get(ledgerKey(ref));
}

/** The records that the user has set aside. Like a disabled one's, their guards block nothing. */
export function setAside(ledger: Ledger): Set<LedgerRecord | undefined> {
  const composites = recordedComposites(ledger);
  const { wanted } = new Graph(composites).choose();
  const aside = composites.filter(
    (each) => each.record?.declined !== undefined || !wanted.has(each),
  );
  return new Set(aside.map(({ record }) => record));
}
