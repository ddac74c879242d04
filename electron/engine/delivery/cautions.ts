import { realpathSync } from "node:fs";
import { parse } from "jsonc-parser";
import type { AgentId } from "../../../shared/delivery.ts";
import { expectedFailure } from "../files/system-error.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { ADAPTERS } from "./agents/table.ts";
import { readConfig } from "./config/file.ts";
import { readDeliveries } from "./deliveries.ts";
import type { Link } from "./deliveries-schema.ts";
import { shownPath } from "./destinations.ts";
import { launcherPath } from "./launcher.ts";

/** Something in an agent's own files that defeats delivery, and that Plugseal may not change. */
export interface Caution {
  file: string;
  /** Set when it switches off the hooks of this agent. */
  agent?: AgentId;
  message: string;
  hint: string;
}

/** A config that cannot be read is reported where it is written to. */
function textAt(file: string): string {
  try {
    return readConfig(file)?.replace(/^\ufeff/, "") ?? "";
  } catch (error) {
    expectedFailure(error);
    return "";
  }
}

function hooksSwitchedOff(workspace: Workspace, { agent, userFolder }: Link): Caution[] {
  const { label, places } = ADAPTERS[agent];
  const [deciding] = (places(workspace, userFolder).hookSwitches ?? [])
    .map((file) => ({ file, value: parse(textAt(file))?.disableAllHooks }))
    .filter(({ value }) => value !== undefined);
  if (deciding?.value !== true) {
    return [];
  }
  const file = shownPath(workspace, deciding.file);
  const message = `${file} sets disableAllHooks, so no hook or guard runs in ${label}.`;
  return [{ file, agent, message, hint: "Remove that setting." }];
}

/** Ownership is kept by the project's path, so moving or copying the project leaves these behind. */
function strayEntries(workspace: Workspace): Caution[] {
  const launcher = JSON.stringify(launcherPath(workspace.home)).slice(1, -1);
  const owned = new Set(readDeliveries(workspace).entries.map(({ file }) => file));
  const files = Object.values(ADAPTERS).map(({ places }) => places(workspace).gateway.file);
  return [...new Set(workspace.personal ? [] : files)]
    .filter((path) => textAt(path).includes(launcher) && !owned.has(realpathSync.native(path)))
    .map((path) => shownPath(workspace, path))
    .map((file) => ({
      file,
      message: `${file} has a Plugseal entry that was written for another folder, as after moving a linked project.`,
      hint: "Move the project back and unlink first. Or delete the entries that start Plugseal, and the delivered skills, then link again.",
    }));
}

export function cautionsFor(workspace: Workspace, links: Link[]): Caution[] {
  return [
    ...links.flatMap((link) => hooksSwitchedOff(workspace, link)),
    ...strayEntries(workspace),
  ];
}
