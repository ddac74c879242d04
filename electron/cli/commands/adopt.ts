import type { Adopted, Adoption } from "../../../shared/inventory.ts";
import { refKey } from "../../../shared/workspace.ts";
import { adopt } from "../../engine/api/adopt.ts";
import { type OpenAdoption, reviewAdoption } from "../../engine/api/review-adoption.ts";
import { agentsInWords } from "../../engine/delivery/inventory/account.ts";
import { journalRefusals } from "../../engine/state/journal/journal.ts";
import type { Consent } from "../../engine/trust/approve.ts";
import { ask, canAsk, requireYes } from "../ask.ts";
import { pinRequired } from "../consent.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { section } from "../output/layout.ts";
import { reviewJson, reviewLines } from "../output/review.ts";
import { type Line, print, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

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
async function askToAdopt(shown: OpenAdoption): Promise<Consent> {
  const { review, adoption } = shown;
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

function consentFor(shown: OpenAdoption, options: AdoptOptions): Consent | Promise<Consent> {
  if (options.accept !== undefined) {
    return { digest: options.accept, boundaries: [], publishers: [] };
  }
  if (!canAsk(options)) {
    throw pinRequired(`\`${suggestion(options, "adopt", shown.adoption.item.id, "--json")}\``);
  }
  return askToAdopt(shown);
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

export async function adoptItem(item: string, options: AdoptOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  if (options.accept === undefined && options.json) {
    const { review, adoption } = await reviewAdoption(workspace, item, options.as);
    return { json: { ...reviewJson(review), adoption }, lines: () => [] };
  }
  return journalRefusals(workspace, "adopt", async () => {
    const shown = await reviewAdoption(workspace, item, options.as);
    const adopted = await adopt(workspace, shown, await consentFor(shown, options));
    const { extension, ...rest } = adopted;
    return {
      json: { extensions: [extension], ...rest },
      lines: () => doneLines(shown.adoption, adopted, options),
    };
  });
}
