import { dirname } from "node:path";
import type { Workspace } from "../../base/workspace.ts";
import { BUILT_IN_DEFAULTS, BUILT_IN_IDS, type BuiltInId, isReservedId } from "./built-ins.ts";
import {
  type ConfigEntry,
  type Options,
  parseEntries,
  readSettingsText,
  type Scope,
  type SettingsFile,
  settingsFiles,
} from "./settings-file.ts";
import { readSpec, type Spec } from "./spec.ts";

interface Switch {
  scope: Scope;
  enabled: boolean;
  /** The id that a module must turn out to have. Absent where the entry named the package. */
  plugin?: string;
}

export interface DeclaredModule {
  /** The id of its extension. */
  id: string;
  spec: Spec;
  /** The last settings to load it or to give its package options, and so where it is approved. */
  file: SettingsFile;
  switches: Switch[];
  options: Options;
  optionsById: Record<string, Options>;
}

export interface DeclaredPlugins {
  /** In entry order, the user's first. */
  modules: DeclaredModule[];
  builtIns: Record<BuiltInId, boolean>;
  /** Those that an entry switches off. A default alone takes no alias from another plugin. */
  switchedOff: BuiltInId[];
  /** Whether any settings have a `plugins` array. */
  hasSettings: boolean;
}

interface Merge {
  /** By identity, in entry order. */
  modules: Map<string, DeclaredModule>;
  builtInSwitches: Switch[];
}

/** The last one wins, except that a project cannot switch on what the user has switched off. */
function decide(switches: Switch[]): boolean | undefined {
  const users = switches.findLast(({ scope }) => scope === "personal");
  return users?.enabled === false ? false : switches.at(-1)?.enabled;
}

function load({ modules }: Merge, file: SettingsFile, text: string): void {
  const spec = readSpec(text, dirname(file.path));
  const earlier = modules.get(spec.identity) ?? { switches: [], options: {}, optionsById: {} };
  modules.delete(spec.identity);
  modules.set(spec.identity, { ...earlier, id: spec.id, spec, file });
}

/** Whether the `package` of an entry means this module. */
export function isMeant(spec: Spec, named: Spec): boolean {
  return spec.identity === named.identity || spec.name === named.text;
}

function configurePackage(merge: Merge, file: SettingsFile, entry: ConfigEntry): void {
  const { package: text = "", enabled, options } = entry;
  const named = readSpec(text, dirname(file.path));
  for (const module of [...merge.modules.values()].filter(({ spec }) => isMeant(spec, named))) {
    if (enabled !== undefined) {
      module.switches.push({ scope: file.scope, enabled });
    }
    if (options !== undefined) {
      Object.assign(module, { file, options, optionsById: {} });
    }
  }
}

/** Only running a module tells its id, so the entry is kept with each that it could mean. */
function configureId(merge: Merge, { scope }: SettingsFile, entry: ConfigEntry): void {
  const { plugin = "", enabled, options } = entry;
  const switches = enabled === undefined ? [] : [{ scope, enabled, plugin }];
  if (isReservedId(plugin)) {
    merge.builtInSwitches.push(...switches);
    return;
  }
  for (const module of merge.modules.values()) {
    module.switches.push(...switches);
    if (options !== undefined) {
      module.optionsById = { ...module.optionsById, [plugin]: options };
    }
  }
}

function builtInsOf(switches: Switch[]): Pick<DeclaredPlugins, "builtIns" | "switchedOff"> {
  const choiceOf = (id: BuiltInId): boolean | undefined =>
    decide(switches.filter(({ plugin }) => plugin === id));
  const states = BUILT_IN_IDS.map((id) => [id, choiceOf(id) ?? BUILT_IN_DEFAULTS[id]]);
  return {
    builtIns: Object.fromEntries(states),
    switchedOff: BUILT_IN_IDS.filter((id) => choiceOf(id) === false),
  };
}

/**
 * What the user's settings and then the project's declare, read afresh. It is intent, and approves
 * nothing. Settings that cannot be read are refused.
 */
export function declaredPlugins(workspace: Workspace): DeclaredPlugins {
  const merge: Merge = { modules: new Map(), builtInSwitches: [] };
  let hasSettings = false;
  for (const file of settingsFiles(workspace)) {
    const entries = parseEntries(file.path, readSettingsText(file.path));
    hasSettings ||= entries !== undefined;
    for (const entry of entries ?? []) {
      if (typeof entry === "string") {
        load(merge, file, entry);
      } else if (entry.plugin === undefined) {
        configurePackage(merge, file, entry);
      } else {
        configureId(merge, file, entry);
      }
    }
  }
  const modules = [...merge.modules.values()];
  return { modules, ...builtInsOf(merge.builtInSwitches), hasSettings };
}

/** For a module that has said its id. Undefined where no entry switches it, so `optIn` decides. */
export function switchOf({ switches }: DeclaredModule, pluginId?: string): boolean | undefined {
  return decide(switches.filter(({ plugin }) => plugin === undefined || plugin === pluginId));
}

/** Whether it is off whatever its id turns out to be, so that it need not be loaded. */
export function isSwitchedOff(module: DeclaredModule): boolean {
  const ids = [undefined, ...module.switches.map(({ plugin }) => plugin)];
  return ids.every((id) => switchOf(module, id) === false);
}
