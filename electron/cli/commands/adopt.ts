import { agentsInWords } from "../../../shared/agent-names.ts";
import type { Adopted, Adoption } from "../../../shared/inventory.ts";
import { refKey } from "../../../shared/workspace.ts";
import { type Consent, commit, type Proposal, propose } from "../../engine/api/decide.ts";
import { ask, requireYes } from "../ask.ts";
import { assertCanAsk, onlyReviews, pinnedConsent } from "../consent.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { section } from "../output/layout.ts";
import { reviewJson, reviewLines } from "../output/review.ts";
import { type Line, print, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";

interface AdoptOptions extends GlobalOptions {
  accept?: string;
  as?: string;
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

/** Neither a skill nor a generated plugin is signed, so there is no key to trust. */
async function askToAdopt(
  { shown, adoption }: Proposal<"adopt">,
  options: AdoptOptions,
): Promise<Consent> {
  assertCanAsk(options, ["adopt", adoption.item.id, "--json"]);
  const { review } = shown;
  const { digest } = review;
  print([...reviewLines(shown), ...adoptionLines(adoption)]);
  const consent: Consent = { digest, boundaries: [], publishers: [] };
  for (const { id, hash } of review.boundaries) {
    if (await ask(`Approve ${id} as well? You can do that later.`)) {
      consent.boundaries.push({ id, hash });
    }
  }
  const subject = { extension: refKey(review), digest };
  await requireYes(`Adopt ${review.id} with exactly these bytes?`, subject);
  return consent;
}

function nextCommands({ item }: Adoption, adopted: Adopted, options: AdoptOptions): string[] {
  const id = refKey(adopted.extension);
  const commands = [
    ...adopted.pending.map((boundary) => ["approve", id, boundary]),
    ...adopted.needed.map((field) => ["credentials", "set", id, item.name, field]),
    ...(item.kind === "server" ? [["tools", id, item.name]] : []),
  ];
  return commands.map((words) => suggestion(options, ...words));
}

function doneLines(adoption: Adoption, adopted: Adopted, options: AdoptOptions): Line[] {
  const { extension, vaulted, trash, linked, notes } = adopted;
  return [
    [styled("green", "Adopted"), ` ${extension.id} in ${workspaceOf(options).name}.`],
    ...(vaulted.length > 0 ? [`Saved in the vault: ${vaulted.join(", ")}.`] : []),
    ...trash.map(({ id }) => `The original is in the trash, as ${id}.`),
    ...(linked.length > 0 ? [`Linked ${agentsInWords(linked)}.`] : []),
    ...section("Before your agents can use it, run", nextCommands(adoption, adopted, options)),
    ...section("Notes", notes),
  ];
}

export async function adoptItem(id: string, options: AdoptOptions): Promise<Report> {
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
      : { pinned: pinnedConsent(accept, {}) },
  );
  const { extension, ...rest } = adopted;
  return {
    json: { extensions: [extension], ...rest },
    lines: () => doneLines(adoption, adopted, options),
  };
}
