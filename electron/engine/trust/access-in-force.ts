import { accessLines } from "../../../shared/access.ts";
import type { Permission } from "../../../shared/extension.ts";
import type { Boundary } from "../../../shared/review.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Package } from "../formats/package.ts";
import { hookOf } from "./boundaries.ts";
import { isGuard, triggerOf } from "./hook-terms.ts";
import { accessSettings, guardSettings } from "./policy/access-settings.ts";
import { RulesReader } from "./policy/rules-reader.ts";
import { shellConfinement } from "./shell-access.ts";

/** So that a review states the access that applies in this workspace. */
export function withAccessSettings(
  boundaries: Boundary[],
  opened: Package,
  workspace: Workspace,
): Boundary[] {
  if (!boundaries.some(({ confinement }) => confinement)) {
    return boundaries;
  }
  const effective = new RulesReader(workspace).read();
  const [ofGuards, ofOthers] = [guardSettings(effective), accessSettings(effective)];
  return boundaries.map((boundary) => {
    const { id, confinement } = boundary;
    const hook = confinement && hookOf(opened, id);
    const settings = hook && isGuard(triggerOf(hook)) ? ofGuards : ofOthers;
    return confinement ? { ...boundary, confinement: { ...confinement, settings } } : boundary;
  });
}

/** The built-in shell is no boundary, so its permission says what a command can reach. */
export function withShellAccess(permissions: Permission[], workspace: Workspace): Permission[] {
  return permissions.map((permission) => {
    if (permission.id !== "shell.execute") {
      return permission;
    }
    const shell = shellConfinement(new RulesReader(workspace).read());
    const reach = shell.access.confined
      ? "confined to this project"
      : "not confined: they can reach your keys and logins";
    const more = accessLines(shell).filter(({ isWarning }) => shell.access.confined && isWarning);
    const summary = [`Can run shell commands, ${reach}`, ...more.map(({ text }) => text)];
    return { ...permission, summary: summary.join(". ") };
  });
}
