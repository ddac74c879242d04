import { join } from "node:path";
import type { Command } from "../../base/process/tree.ts";
import { INSTALLATION_ROOT } from "../../installation.ts";
import { confine } from "./confine.ts";
import { withGitSettings } from "./git-settings.ts";
import type { Scope } from "./view.ts";

const GUESTS = join(INSTALLATION_ROOT, "dist", "guests");

/** Confines the process in which Plugseal's own bundle runs a package's code. */
export function enclosureOf(scope: Scope): (guest: Command) => Command {
  return (guest) => confine(...withGitSettings(guest, { ...scope, code: [...scope.code, GUESTS] }));
}
