import { agentsInWords } from "../../../shared/agent-names.ts";
import { agentsOf } from "../../../shared/delivery.ts";
import type { Failure } from "../../../shared/failure.ts";
import {
  type Adopted,
  type Adoption,
  type AdoptionResult,
  deliveredInWords,
  distinctNotes,
  keptRunning,
  type LeftAlone,
  lostGuards,
  NOTHING_LOST,
  originalsInWords,
  type Returned,
} from "../../../shared/inventory.ts";
import { count } from "../../../shared/wording.ts";
import { refKey } from "../../../shared/workspace.ts";
import { commit, type Proposal, propose, type Yes } from "../../engine/api/decide.ts";
import type { OpenReview } from "../../engine/api/review.ts";
import type { AccessOptions } from "../access-options.ts";
import { askConsents } from "../ask-several.ts";
import { assertCanAsk, pinnedConsent } from "../consent.ts";
import { type GlobalOptions, suggestion, usage, workspaceOf } from "../invocation.ts";
import { advice } from "../output/hints.ts";
import { section } from "../output/layout.ts";
import { reviewJson } from "../output/review.ts";
import { type Line, print, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";

interface AdoptOptions extends GlobalOptions, AccessOptions {
  accept?: string[];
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

function leftLines(left: LeftAlone[]): Line[] {
  const lines = left.flatMap(({ id, error }): Line[] => [
    [styled("bold", id), `  ${error.message}`],
    advice(error.hint),
  ]);
  return section("Left as it is", lines);
}

function askToAdopt(
  { offers, left }: Proposal<"adopt">,
  options: AdoptOptions,
): Promise<Yes<"adopt">> {
  assertCanAsk(options, ["adopt", ...offers.map(({ adoption }) => adoption.item.id), "--json"]);
  print([...leftLines(left), ...(offers.length + left.length > 1 ? ["", NOTHING_LOST] : [])]);
  const adoptions = new Map<OpenReview, Adoption>(offers.map((each) => [each, each.adoption]));
  return askConsents(offers, offers.length, options, "Adopt", (shown) => {
    const adoption = adoptions.get(shown) as Adoption;
    return {
      afterReview: adoptionLines(adoption),
      beforeYes: ({ boundaries }) => guardWarnings(adoption, boundaries),
      startOn: keptRunning(shown.review),
    };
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
  const { extension, vaulted, trash } = adopted;
  const isPlugin = adoption.item.kind === "plugin";
  const approved = adoption.guards.filter((id) => !adopted.pending.includes(id));
  const undo = suggestion(options, "adopt", "--undo", extension.id);
  return [
    [
      styled("green", "Adopted"),
      ` ${extension.id} in ${workspaceOf(options).name}. ${deliveredInWords(adopted)}`,
    ],
    ...(vaulted.length > 0 ? [`Saved in the vault: ${vaulted.join(", ")}.`] : []),
    ...trash.map(({ id }) => `The original is in the trash, as ${id}. To undo: ${undo}`),
    ...(isPlugin ? [`The original is switched off. To undo: ${undo}`] : []),
    ...guardWarnings(
      adoption,
      approved.map((id) => ({ id })),
    ),
    ...section(
      `Before your agents can use ${isPlugin ? "all of " : ""}it, run`,
      nextCommands(adoption, adopted, options),
    ),
  ];
}

/** With several, the others stand, and the command still fails. */
function failureOf(left: LeftAlone[], done: number): Failure | undefined {
  const [first, second] = left;
  if (first === undefined || (second === undefined && done === 0)) {
    return first?.error;
  }
  const message = `${count(left.length, "item was", "items were")} left: ${left.map(({ id }) => id).join(", ")}.`;
  return {
    code: first.error.code,
    message,
    hint: "Settle what each says, and repeat it for those.",
  };
}

function returnedLines(returned: Returned): Line[] {
  const [verb, manner] =
    returned.kind === "skill" ? ["Put back", ""] : ["Switched on", ", with its data as it now is"];
  return [
    [styled("green", verb), ` ${originalsInWords(returned)}${manner}.`],
    ...(returned.trash ? [`Plugseal's copy is in the trash, as ${returned.trash.entry}.`] : []),
    ...returned.earlierData.map((path) => `The original's earlier data is in ${path}`),
  ];
}

/** Naming them is the yes: whatever goes is in the trash. */
async function undoAdoption(ids: string[], options: AdoptOptions): Promise<Report> {
  const wanted = ids.map((id) => ({ id }));
  const proposal = await propose(contextOf(options), "undoAdoption", wanted);
  const { returned, left } = await commit(proposal, { pinned: true });
  return {
    json: ids.length === 1 ? { returned: returned[0] } : { returned, left },
    lines: () => [...returned.flatMap(returnedLines), ...(ids.length > 1 ? leftLines(left) : [])],
    error: failureOf(left, returned.length),
  };
}

function doneReport(
  { offers }: Proposal<"adopt">,
  { adopted, left }: AdoptionResult,
  options: AdoptOptions,
): Report {
  const adoptions = new Map(offers.map(({ adoption }) => [adoption.item.id, adoption]));
  const isOne = adopted.length + left.length === 1;
  const linked = agentsOf(adopted.map((each) => ({ agents: each.linked })));
  const notes = distinctNotes(adopted);
  const extensions = adopted.map(({ extension }) => extension);
  const { extension: _, ...only } = adopted[0] ?? {};
  return {
    json: { extensions, ...(isOne && only), adopted, left },
    lines: () => [
      ...adopted.flatMap((each) => doneLines(adoptions.get(each.item) as Adoption, each, options)),
      ...(linked.length > 0 ? [`Linked ${agentsInWords(linked)}.`] : []),
      ...section("Notes", notes),
      ...(isOne ? [] : leftLines(left)),
    ],
    error: failureOf(left, adopted.length),
  };
}

export async function adoptItems(ids: string[], options: AdoptOptions): Promise<Report> {
  const { accept, as, undo, json = false } = options;
  if (undo) {
    return undoAdoption(ids, options);
  }
  if (as !== undefined && ids.length > 1) {
    throw usage("--as renames one item.", "Adopt that one on its own.");
  }
  if (accept !== undefined && accept.length !== ids.length) {
    throw usage("--accept takes one digest for each item.", "Give them in the order of the items.");
  }
  const context = contextOf(options, json && accept === undefined);
  const proposal = await propose(
    context,
    "adopt",
    ids.map((id) => ({ id, as })),
  );
  const { offers, left } = proposal;
  if (context.onlyReads) {
    const reviews = offers.map(({ review, adoption }) => ({ ...reviewJson(review), adoption }));
    return { json: (ids.length === 1 && reviews[0]) || { reviews, left }, lines: () => [] };
  }
  const pinned =
    accept && offers.map(({ place }) => pinnedConsent(accept[place] as string, options));
  const reply = pinned ? { pinned } : { ask: () => askToAdopt(proposal, options) };
  return doneReport(proposal, await commit(proposal, reply), options);
}
