import type { Extension, Requirement } from "../../../../shared/extension.ts";
import type { Problem } from "../../../../shared/failure.ts";
import { quoteName } from "../../base/config/problem.ts";

const MAX_NAMED = 20;

/** What one plugin's references to others come to. */
export interface Link {
  problem: Problem;
  isRequired: boolean;
}

/** The valid plugins of one source, by each name that they can be required by. */
export class PluginIndex {
  readonly #byName = new Map<string, Extension[]>();

  constructor(plugins: Extension[], sourceId: string) {
    for (const plugin of plugins) {
      for (const selector of new Set([plugin.name, plugin.stableId ?? plugin.name])) {
        const name = `${sourceId}:${selector}`;
        this.#byName.set(name, [...this.matches(name), plugin]);
      }
    }
  }

  matches(identity: string = ""): Extension[] {
    return this.#byName.get(identity) ?? [];
  }

  whyUnresolved(identity: string = ""): Pick<Problem, "message" | "fix"> | undefined {
    const [first, second] = this.matches(identity);
    if (first === undefined) {
      return {
        message: `${quoteName(identity)} is no valid plugin of this source.`,
        fix: "Add or repair it, correct the reference, or give the source's id with --source-id.",
      };
    }
    return (
      second && {
        message: `${quoteName(identity)} is ambiguous: it names both ${first.name} and ${second.name}.`,
        fix: "Give one of the two another name or id.",
      }
    );
  }
}

export function unresolvedRequirements(plugin: Extension, index: PluginIndex): Link[] {
  return (plugin.requires ?? []).flatMap(({ identity, optional }: Requirement, position) => {
    const wording = index.whyUnresolved(identity);
    const place = { file: plugin.manifestPath, field: `plugin.requires[${position}].ref` };
    return wording ? [{ problem: { ...place, ...wording }, isRequired: !optional }] : [];
  });
}

function requiredBy({ requires = [] }: Extension, index: PluginIndex): Extension[] {
  return requires.flatMap(({ identity, optional }) =>
    optional || index.whyUnresolved(identity) ? [] : index.matches(identity),
  );
}

/** The shortest way from a plugin back to itself, by required plugins alone. */
export function cycleProblem(plugin: Extension, index: PluginIndex): Problem | undefined {
  const reachedFrom = new Map(requiredBy(plugin, index).map((next) => [next, plugin]));
  for (const reached of reachedFrom.keys()) {
    if (reached === plugin) {
      break;
    }
    for (const next of requiredBy(reached, index).filter((each) => !reachedFrom.has(each))) {
      reachedFrom.set(next, reached);
    }
  }
  if (!reachedFrom.has(plugin)) {
    return undefined;
  }
  const backwards = [plugin.name];
  for (let step = reachedFrom.get(plugin); step && step !== plugin; step = reachedFrom.get(step)) {
    backwards.push(step.name);
  }
  const names = [plugin.name, ...backwards.reverse()];
  const shown = names.length > MAX_NAMED ? [...names.slice(0, MAX_NAMED), "…"] : names;
  return {
    file: plugin.manifestPath,
    field: "plugin.requires",
    message: `It is in a cycle of required plugins: ${shown.join(" -> ")}.`,
    fix: "Remove one of those requirements, or make it optional.",
  };
}
