import type { ExtensionRef, Requirement } from "../../../../shared/extension.ts";
import type { Status } from "../../../../shared/workspace.ts";
import { foldName } from "../../base/snapshot/portable-name.ts";
import { compareText } from "../../base/snapshot/snapshot.ts";
import type { LedgerRecord, Summary } from "../../state/ledger-schema.ts";

/** One installed plugin, as far as it is known without reading it. */
export interface Known extends ExtensionRef {
  summary: Summary;
  status: Status;
  record?: LedgerRecord;
}

export function labelOf({ id, summary }: Known): string {
  return summary.identity ?? id;
}

function sourceOf({ identity = "" }: Summary): string {
  return identity.slice(0, identity.indexOf(":"));
}

/** The identities that it answers to: by its name, and by its stable id. */
export function identitiesOf(summary: Summary): string[] {
  const { identity, bundle } = summary;
  const stable = bundle?.stableId === undefined ? [] : [`${sourceOf(summary)}:${bundle.stableId}`];
  return identity === undefined ? [] : [...new Set([identity, ...stable])];
}

export function requirementsOf({ summary }: Known): Requirement[] {
  return summary.bundle?.requires ?? [];
}

function isRoot({ record, summary }: Known): boolean {
  return record?.selected === true || summary.placement?.selected !== undefined;
}

function precedence(a: Known, b: Known): number {
  return compareText(sourceOf(a.summary), sourceOf(b.summary)) || compareText(a.id, b.id);
}

export interface Choice {
  /** The roots, and all that the winners among them require. */
  wanted: Set<Known>;
  required: Set<Known>;
  /** Each plugin that lost its name, and the one that has it. */
  shadowed: Map<Known, Known>;
}

/** Who requires whom, among the plugins of one workspace. */
export class Graph {
  readonly plugins: Known[];
  readonly #byName = new Map<string, Known[]>();

  constructor(plugins: Known[]) {
    this.plugins = plugins;
    for (const plugin of plugins) {
      for (const name of [foldName(plugin.id), ...identitiesOf(plugin.summary)]) {
        this.#byName.set(name, [...(this.#byName.get(name) ?? []), plugin]);
      }
    }
  }

  /** None is a missing dependency, and several are an ambiguous one. */
  candidates({ id, identity }: Requirement): Known[] {
    return this.#byName.get(identity ?? foldName(id)) ?? [];
  }

  resolve(requirement: Requirement): Known | undefined {
    const [only, ...others] = this.candidates(requirement);
    return others.length === 0 ? only : undefined;
  }

  /** A loser's dependencies are not wanted, so each loss starts the search again from the roots. */
  choose(): Choice {
    const shadowed = new Map<Known, Known>();
    for (;;) {
      const reached = this.#reach(shadowed);
      const losses = lossesAmong([...reached.wanted].filter((each) => !shadowed.has(each)));
      if (losses.size === 0) {
        return { ...reached, shadowed };
      }
      for (const [loser, winner] of losses) {
        shadowed.set(loser, winner);
      }
    }
  }

  #reach(shadowed: Choice["shadowed"]): Omit<Choice, "shadowed"> {
    // A set is iterated to its end even as it grows.
    const wanted = new Set(this.plugins.filter(isRoot));
    const required = new Set<Known>();
    for (const plugin of wanted) {
      const requirements = shadowed.has(plugin) ? [] : requirementsOf(plugin);
      for (const dependency of requirements.flatMap((each) => this.resolve(each) ?? [])) {
        wanted.add(dependency);
        required.add(dependency);
      }
    }
    return { wanted, required };
  }
}

function lossesAmong(plugins: Known[]): Choice["shadowed"] {
  const winners = new Map<string, Known>();
  const losses: Choice["shadowed"] = new Map();
  for (const plugin of plugins.toSorted(precedence)) {
    const winner = winners.get(plugin.summary.name);
    if (winner === undefined) {
      winners.set(plugin.summary.name, plugin);
    } else {
      losses.set(plugin, winner);
    }
  }
  return losses;
}
