import { type Confinement, DEFAULT_ACCESS, FULL_ACCESS } from "../../../shared/access.ts";
import { obstacleToConfining } from "../base/confine/system.ts";
import { accessSettings } from "./policy/access-settings.ts";
import type { Effective } from "./policy/effective.ts";

/**
 * The built-in shell has no approval of its own, so the settings alone decide its access. Where
 * the system cannot confine, it runs unconfined, unless a setting asks for a limit.
 */
export function shellConfinement(effective: Effective): Confinement {
  const settings = accessSettings(effective);
  const isLifted = effective.modes.sandboxMode.value === "danger-full-access";
  if (isLifted && settings.offline === undefined) {
    return { access: FULL_ACCESS, caveats: [] };
  }
  const obstacle = obstacleToConfining();
  const isLimited = (settings.offline ?? settings.readOnly) !== undefined;
  const access = obstacle === undefined || isLimited ? DEFAULT_ACCESS : FULL_ACCESS;
  return { access, settings, obstacle, caveats: [] };
}
