import { posix } from "node:path";
import { agentName } from "../../../../shared/agent-names.ts";
import type { AgentId } from "../../../../shared/delivery.ts";
import type {
  CommandContribution,
  Contribution,
  SkillContribution,
} from "../../../../shared/extension.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import { slugId } from "../../formats/id.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { type Dialect, dialectOf } from "./dialects.ts";
import type { ItemForms } from "./forms.ts";
import { pluginName, pluginTree } from "./plugin-tree.ts";
import { commandAsSkill, lossesOf, type PromptItem, promptOf } from "./prompts.ts";
import type { Moves } from "./references.ts";
import { folderOf, skillFolder } from "./skills.ts";

type Item = SkillContribution | PromptItem;

const MAX_NAME = 64;

/** `<plugin>-<item>`. One that is too long ends in a hash, so that it stays its own. */
function flatName(id: string, name: string): string {
  const whole = `${id}-${name}`;
  return whole.length <= MAX_NAME
    ? slugId(whole)
    : slugId(`${slugId(whole).slice(0, MAX_NAME - 9)}-${sha256(whole).slice(0, 8)}`);
}

/** A command gives way to a skill of its name. */
function flatNames({ id }: Approved<Sealed>, items: Item[]): Map<Item, string> {
  const skills = new Set(items.flatMap(({ kind, name }) => (kind === "skill" ? slugId(name) : [])));
  return new Map(
    items.map((item) => {
      const givesWay = item.kind === "command" && skills.has(slugId(item.name));
      return [item, flatName(id, givesWay ? `command-${item.name}` : item.name)];
    }),
  );
}

/** Claude Code also knows a skill by its folder. Of namesakes, a skill is the one that is meant. */
function movesOf(sealed: Approved<Sealed>, names: Map<Item, string>, kinds: string[]): Moves {
  const moves: Moves = { names: new Map(), folders: new Map() };
  const plugin = pluginName(sealed);
  for (const kind of ["agent", "command", "skill"]) {
    for (const [item, name] of [...names].filter(([each]) => each.kind === kind)) {
      const folder = item.kind === "skill" && item.file ? folderOf(item.file) : undefined;
      const isMoved = kinds.includes(kind);
      for (const own of [item.name, ...(folder ? [posix.basename(folder)] : [])]) {
        moves.names.set(`${plugin}:${own}`, isMoved ? name : `${plugin}:${own}`);
      }
      if (folder !== undefined && isMoved) {
        moves.folders.set(folder, name);
      }
    }
  }
  return moves;
}

function addTree(forms: ItemForms, sealed: Approved<Sealed>, items: Item[], moves: Moves): void {
  if (items.some(({ kind }) => kind !== "agent")) {
    const { snapshot, omissions } = pluginTree(sealed, items, moves);
    forms.skills.push({ name: sealed.id, snapshot, folder: "pluginTrees" });
    forms.omissions.push(...omissions);
  }
}

function addLoose(
  forms: ItemForms,
  sealed: Approved<Sealed>,
  { command, nestsCommands }: Dialect,
  item: SkillContribution | CommandContribution,
  name: string,
  moves: Moves,
): void {
  if (item.kind === "skill") {
    const { snapshot, omissions } = skillFolder(sealed, name, item, { repair: true, moves });
    forms.skills.push({ name, snapshot, folder: "pluginSkills" });
    forms.omissions.push(...omissions);
  } else if (command === undefined) {
    const snapshot = commandAsSkill(promptOf(sealed, name, item, moves));
    forms.skills.push({ name, snapshot, folder: "pluginSkills" });
  } else {
    const nested = [sealed.id, ...item.name.split(":")].map(slugId).join("/");
    forms.commands.push(command(promptOf(sealed, nestsCommands ? nested : name, item, moves)));
  }
}

/**
 * A plugin's skills, commands and subagents for an agent that does not load it whole. They go to
 * the agent's own folders: in the shared one, the others would find them a second time.
 */
export function pluginForms(
  sealed: Approved<Sealed>,
  approved: Contribution[],
  agent: AgentId,
  linked: AgentId[],
): ItemForms {
  const forms: ItemForms = { skills: [], commands: [], agents: [], omissions: [] };
  const dialect = dialectOf(agent);
  if (dialect === undefined) {
    throw new Error(`${agent} loads plugins whole.`);
  }
  const { readsTreesOf } = ADAPTERS[agent];
  const hasTree = readsTreesOf !== undefined && linked.includes(readsTreesOf);
  const items = approved.filter(
    (each) => each.kind === "skill" || each.kind === "command" || each.kind === "agent",
  );
  const names = flatNames(sealed, items);
  const flat = hasTree ? [] : ["skill", ...(dialect.nestsCommands ? [] : ["command"])];
  const moves = movesOf(sealed, names, ["agent", ...flat]);
  if (hasTree) {
    addTree(forms, sealed, items, moves);
  }
  if (forms.skills.length > 0 && readsTreesOf !== undefined && readsTreesOf !== agent) {
    const reason = `${agentName(agent)} also reads the copy for ${agentName(readsTreesOf)}, so it gets no second one, and knows each skill by its own name.`;
    forms.omissions.push({ part: "The prefix of its skills' names", cause: "harmless", reason });
  }
  for (const [item, name] of names) {
    if (item.kind === "agent") {
      forms.agents.push(dialect.agent(promptOf(sealed, name, item, moves)));
    } else if (!hasTree) {
      addLoose(forms, sealed, dialect, item, name, moves);
    }
    forms.omissions.push(...(item.kind === "skill" ? [] : lossesOf(item, agent)));
  }
  return forms;
}
