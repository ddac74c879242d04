import { agentsInWords } from "../../../shared/agent-names.ts";
import {
  type Adopted,
  type Adoption,
  lostGuards,
  originalsInWords,
} from "../../../shared/inventory.ts";
import { refKey } from "../../../shared/workspace.ts";
import { type Consent, commit, type Proposal, propose } from "../../engine/api/decide.ts";
import type { AccessOptions } from "../access-options.ts";
import { askConsent, assertCanAsk, onlyReviews, pinnedConsent } from "../consent.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { section } from "../output/layout.ts";
import { reviewJson } from "../output/review.ts";
import { type Line, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";

interface AdoptOptions extends GlobalOptions, AccessOptions {
  accept?: string;
  as?: string;
  undo?: boolean;
}

function guardWarnings(adoption: Adoption, approved: { id: string }[]): Line[] {
  return lostGuards(adoption, approved).map((text) => [styled("yellow", "Warning: "), text]);
}

function adoptionLines({ steps, notes }: Adoption): Line[] {
  return [
    ...section(
      "Adopting it will",
      steps.map((step, index) => `${index + 1}. ${step}`),
    ),
    ...section("Before you decide", notes),
  ];
}

function askToAdopt(
  { shown, adoption }: Proposal<"adopt">,
  options: AdoptOptions,
): Promise<Consent> {
  assertCanAsk(options, ["adopt", adoption.item.id, "--json"]);
  return askConsent(shown, options, "Adopt", {
    afterReview: adoptionLines(adoption),
    beforeYes: ({ boundaries }) => guardWarnings(adoption, boundaries),
  });
}

function nextCommands({ item }: Adoption, adopted: Adopted, options: AdoptOptions): string[] {
  const id = refKey(adopted.extension);
  const values = adopted.needed.map((field) => ["credentials", "set", id, item.name, field]);
  const commands = [
    ...adopted.pending.map((boundary) => ["approve", id, boundary]),
    ...(item.kind === "server" ? [...values, ["tools", id, item.name]] : []),
  ];
  return commands.map((words) => suggestion(options, ...words));
}

function doneLines(adoption: Adoption, adopted: Adopted, options: AdoptOptions): Line[] {
  const { extension, vaulted, trash, linked, notes } = adopted;
  const isPlugin = adoption.item.kind === "plugin";
  const approved = adoption.guards.filter((id) => !adopted.pending.includes(id));
  const undo = suggestion(options, "adopt", "--undo", extension.id);
  return [
    [styled("green", "Adopted"), ` ${extension.id} in ${workspaceOf(options).name}.`],
    ...(vaulted.length > 0 ? [`Saved in the vault: ${vaulted.join(", ")}.`] : []),
    ...trash.map(({ id }) => `The original is in the trash, as ${id}.`),
    ...(linked.length > 0 ? [`Linked ${agentsInWords(linked)}.`] : []),
    ...(isPlugin ? [`The original is switched off. To undo: ${undo}`] : []),
    ...guardWarnings(
      adoption,
      approved.map((id) => ({ id })),
    ),
    ...section(
      `Before your agents can use ${isPlugin ? "all of " : ""}it, run`,
      nextCommands(adoption, adopted, options),
    ),
    ...section("Notes", notes),
  ];
}

/** Naming it is the yes: whatever goes is in the trash. */
async function undoAdoption(id: string, options: AdoptOptions): Promise<Report> {
  const proposal = await propose(contextOf(options), "undoAdoption", id);
  const returned = await commit(proposal, { pinned: true });
  return {
    json: { returned },
    lines: () => [
      [
        styled("green", "Switched on"),
        ` ${originalsInWords(returned)}, with its data as it now is.`,
      ],
      ...(returned.trash ? [`Plugseal's copy is in the trash, as ${returned.trash.entry}.`] : []),
      ...returned.earlierData.map((path) => `The original's earlier data is in ${path}`),
    ],
  };
}

export async function adoptItem(id: string, options: AdoptOptions): Promise<Report> {
  if (options.undo) {
    return undoAdoption(id, options);
  }
  const { accept, as } = options;
  const context = contextOf(options, onlyReviews(options));
  const proposal = await propose(context, "adopt", { id, as });
  const { shown, adoption } = proposal;
  if (context.onlyReads) {
    return { json: { ...reviewJson(shown.review), adoption }, lines: () => [] };
  }
  const adopted = await commit(
    proposal,
    accept === undefined
      ? { ask: () => askToAdopt(proposal, options) }
      : { pinned: pinnedConsent(accept, options) },
  );
  const { extension, ...rest } = adopted;
  return {
    json: { extensions: [extension], ...rest },
    lines: () => doneLines(adoption, adopted, options),
  };
}
