import { agentsInWords } from "../../../shared/agent-names.ts";
import type { Failure } from "../../../shared/failure.ts";
import {
  concernRank,
  originalsInWords,
  SECRET_ACTION,
  type Undoable,
  type Unmanaged,
  type UnmanagedHook,
  type UnmanagedPlace,
  type Unreadable,
} from "../../../shared/inventory.ts";
import { count } from "../../../shared/wording.ts";
import { inventoryOf } from "../../engine/api/inventory.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { advice } from "../output/hints.ts";
import { indented, section, shortened } from "../output/layout.ts";
import { findingLines } from "../output/review-text.ts";
import { type Line, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

const DESCRIPTION_LENGTH = 100;

function placeLine({ path, entry, plugin, linkTo, agents }: UnmanagedPlace): Line {
  const inFile = entry === undefined ? "" : `: ${entry}`;
  const link = linkTo === undefined ? "" : ` -> ${linkTo}`;
  const key = plugin === undefined ? "" : `${plugin}: `;
  return [
    styled("cyan", `${key}${path}${inFile}${link}`),
    styled("dim", `  ${agentsInWords(agents)}`),
  ];
}

function errorLines({ message, hint }: Failure): Line[] {
  return [styled("red", message), advice(hint)];
}

function itemLines(item: Unmanaged): Line[] {
  const { id, kind, description, places, runsCode, secrets, findings, error } = item;
  return [
    "",
    [
      styled("bold", id),
      `  ${kind}${runsCode ? ", runs code" : ""}  ${shortened(description, DESCRIPTION_LENGTH)}`,
    ],
    ...indented([
      ...places.map(placeLine),
      ...secrets.map(({ message }): Line => [styled("yellow", "Warning: "), message]),
      ...findingLines(findings),
      ...(error === undefined ? [] : errorLines(error)),
    ]),
  ];
}

function unreadableLines({ path, error }: Unreadable): Line[] {
  return [styled("cyan", path), ...indented(errorLines(error))];
}

function hookLine({ path, event, action = SECRET_ACTION }: UnmanagedHook): Line {
  return [styled("cyan", path), `  ${event}  ${shortened(action, DESCRIPTION_LENGTH)}`];
}

function adoptedLine(plugin: Undoable): Line {
  return [styled("bold", plugin.id), `  ${originalsInWords(plugin)}`];
}

export async function inventory(options: GlobalOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const { items, hooks, unreadable, adopted } = await inventoryOf(workspace);
  const adoptOne = `To review some and take them under management: ${suggestion(options, "adopt")} <id...>`;
  const undoOne = `To give one back: ${suggestion(options, "adopt", "--undo")} <id>`;
  const personal = "To list those in your home folder: plugseal inventory --global";
  return {
    json: { items, hooks, unreadable, adopted },
    lines: () => [
      `${workspace.name} has ${count(items.length, "unmanaged item")}.`,
      ...items.toSorted((a, b) => concernRank(a) - concernRank(b)).flatMap(itemLines),
      ...section("Hooks in the agents' own settings, which cannot be adopted", hooks.map(hookLine)),
      ...section("Could not be read", unreadable.flatMap(unreadableLines)),
      ...section("Adopted, in place of these originals", adopted.map(adoptedLine)),
      "",
      ...(items.length > 0 ? [adoptOne] : []),
      ...(adopted.length > 0 ? [undoOne] : []),
      ...(workspace.personal ? [] : [personal]),
    ],
  };
}
