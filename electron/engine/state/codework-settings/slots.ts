import { existsSync } from "node:fs";
import { relative, sep } from "node:path";
import { Refusal, refuseProblems } from "../../../../shared/failure.ts";
import { joinHints, suggestIn } from "../../../../shared/hint.ts";
import { settingsEntryOf } from "../../../../shared/origin.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { MODULE_FORMAT } from "../../formats/table.ts";
import { type Ledger, ledgerKey } from "../ledger.ts";
import { isInRoot, locationOf } from "../workspace/layout.ts";
import type { Slot } from "../workspace/slots.ts";
import { type DeclaredModule, declaredPlugins, isSwitchedOff } from "./declared.ts";
import { SETTINGS_FOLDER, scopeOf } from "./settings-file.ts";
import { readSpec, type Spec } from "./spec.ts";

const PLUGIN = { kind: "plugin", format: MODULE_FORMAT } as const;

/** Those that this workspace approves. A project is served the user's others by Personal. */
export function ownModules(workspace: Workspace): DeclaredModule[] {
  const { modules } = declaredPlugins(workspace);
  return modules.filter(({ file }) => file.scope === scopeOf(workspace));
}

function unsupported({ spec, file }: DeclaredModule): Refusal {
  return refuseProblems("invalid-source", [
    {
      file: file.path,
      message: `${spec.text} is not a source of plugins.`,
      fix: "Name an npm package, a git repository, or a path that starts with ./, ../, ~/ or /.",
    },
  ]);
}

function withDeclaration(slot: Slot, declared: DeclaredModule): Slot {
  const { options, optionsById } = declared;
  return { ...slot, declared, placement: { ...slot.placement, options, optionsById } };
}

/** The slot of a module that has no folder among the installed ones. */
export function declaredSlot(workspace: Workspace, ledger: Ledger, module: DeclaredModule): Slot {
  const { id, spec } = module;
  const known = ledger.records.get(ledgerKey({ ...PLUGIN, id }));
  const inPlace = spec.type === "local";
  const record = known && isInRoot(known.location) !== inPlace ? known : undefined;
  const location = inPlace
    ? relative(workspace.root, spec.identity).replaceAll(sep, "/") || "."
    : locationOf({ ...PLUGIN, id });
  const refusal = spec.type === "unsupported" ? unsupported(module) : undefined;
  const present = inPlace ? existsSync(spec.identity) : refusal !== undefined;
  const slot = { ...PLUGIN, id, location, present, record, refusal };
  return withDeclaration({ ...slot, inPlace: inPlace || present }, module);
}

/** Nothing says what is switched off or with which options, so no module is served. */
function whileUnreadable(installed: Slot[], refusal: Refusal): Slot[] {
  const settings = { id: "codework-settings", location: SETTINGS_FOLDER, inPlace: true };
  return [
    ...installed.map((slot) => (slot.format === PLUGIN.format ? { ...slot, refusal } : slot)),
    { ...PLUGIN, ...settings, present: true, refusal },
  ];
}

/** The installed slots, joined with what the workspace's settings declare. */
export function withDeclared(workspace: Workspace, ledger: Ledger, installed: Slot[]): Slot[] {
  let modules: DeclaredModule[];
  try {
    modules = ownModules(workspace);
  } catch (error) {
    return whileUnreadable(installed, Refusal.from(expectedFailure(error)));
  }
  const slots = [...installed];
  const places = new Map(modules.length > 0 ? slots.map((slot, at) => [ledgerKey(slot), at]) : []);
  for (const module of modules) {
    const key = ledgerKey({ ...PLUGIN, id: module.id });
    const at = places.get(key) ?? slots.length;
    const holder = slots[at];
    const isFetched = module.spec.type === "npm" || module.spec.type === "git";
    places.set(key, at);
    if (holder === undefined) {
      slots[at] = declaredSlot(workspace, ledger, module);
    } else if (isFetched && holder.format === PLUGIN.format && holder.declared === undefined) {
      slots[at] = withDeclaration(holder, module);
    } else {
      holder.shadows = module.spec.text;
    }
  }
  return slots;
}

/** Why a declared plugin is missing, and what to run. Loading never fetches it. */
export function notInstalled({ id, spec, file }: DeclaredModule): Refusal {
  const scope = file.scope === "personal" ? ({ personal: true } as const) : undefined;
  const undeclare = suggestIn(scope, "Or undeclare it.", "remove", { kind: "plugin", id });
  return spec.type === "local"
    ? new Refusal(
        "not-found",
        `${spec.text} is declared, and there is nothing at ${spec.identity}.`,
        joinHints(`Correct the path in ${file.path}, relative to that file.`, undeclare),
      )
    : new Refusal(
        "not-found",
        `${spec.text} is declared, and is not installed.`,
        joinHints(suggestIn(scope, "Fetch it.", "install"), undeclare),
      );
}

/** An approval would not bring it into service, and should not seem to. */
export function assertSwitchedOn(module: DeclaredModule | undefined): void {
  if (module !== undefined && isSwitchedOff(module)) {
    throw new Refusal(
      "denied",
      `CodeWork settings switch ${module.id} off.`,
      `Take "enabled": false out of the entry for ${module.spec.text}, in your settings or the project's.`,
    );
  }
}

/** Undefined where no entry can name it, as for an archive, or where one already does. */
export function newEntryFor(
  workspace: Workspace,
  { origin, extension }: Package,
): Spec | undefined {
  const text = origin && extension.program?.type === "module" ? settingsEntryOf(origin) : undefined;
  const spec = text === undefined ? undefined : readSpec(text, workspace.root);
  const isDeclared = ownModules(workspace).some(({ id }) => id === spec?.id);
  return isDeclared || spec?.type === "unsupported" ? undefined : spec;
}
