import { agentsInWords } from "../../../shared/agent-names.ts";
import { agentsOf } from "../../../shared/delivery.ts";
import { Refusal } from "../../../shared/failure.ts";
import { lostGuards, NOTHING_LOST } from "../../../shared/inventory.ts";
import type { CallInput } from "../../../shared/ipc.ts";
import { count } from "../../../shared/wording.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Proposal, Yes } from "../../engine/api/decide.ts";
import { MAX_NAME_LENGTH, oneLine } from "../dialog-text.ts";
import { approvalQuestion, requireYes } from "./ask-approval.ts";
import type { Host } from "./host.ts";

type Offer = Proposal<"adopt">["offers"][number];

const FATES = {
  skill: (amount: number) =>
    `${count(amount, "original skill goes", "original skills go")} to the trash.`,
  plugin: (amount: number) =>
    `${count(amount, "original plugin is", "original plugins are")} switched off.`,
  server: (amount: number) =>
    `${count(amount, "server leaves", "servers leave")} your agents' settings for good, and secrets go into the vault. Unless its code is sealed, a server works again only once you have approved its tools.`,
};

function placesOf(offers: Offer[]): string[] {
  return [...new Set(offers.map(({ workspace }) => workspace.name))];
}

function effectsOf(offers: Offer[]): string[] {
  const fates = Object.entries(FATES).flatMap(([kind, fate]) => {
    const amount = offers.filter(({ adoption }) => adoption.item.kind === kind).length;
    return amount > 0 ? fate(amount) : [];
  });
  const links = placesOf(offers).flatMap((name) => {
    const its = offers.filter(({ workspace }) => workspace.name === name);
    const agents = agentsOf(its.map(({ adoption }) => ({ agents: adoption.link })));
    return agents.length > 0 ? `${agentsInWords(agents)} in ${oneLine(name, MAX_NAME_LENGTH)}` : [];
  });
  const linking = `This also links ${links.join("; ")}. From now on, Plugseal delivers there what you enable.`;
  return [[...fates, NOTHING_LOST].join(" "), ...(links.length > 0 ? [linking] : [])];
}

/** One native confirmation for the chosen offers, and for the links that they need. */
export async function askAdoption(
  host: Host,
  { offers }: Proposal<"adopt">,
  chosen: CallInput<"adopt">["chosen"],
): Promise<Yes<"adopt">> {
  const consents: Yes<"adopt"> = offers.map(() => undefined);
  const asked = chosen.map(({ index, boundaries }) => {
    const offer = offers[index];
    if (offer === undefined || consents[index] !== undefined) {
      throw new Refusal("usage", "That is not among the reviews on screen.", "Review them again.");
    }
    const { workspace, adoption, review } = offer;
    const { digest } = review;
    const part = approvalQuestion(workspace, offer, {
      action: "adopt",
      digest,
      boundaries,
      steps: adoption.steps,
      warnings: lostGuards(adoption, boundaries),
    });
    consents[index] = { digest, boundaries, publishers: part.newKey ? [part.newKey] : [] };
    return { offer, part };
  });
  const [only, other] = asked;
  if (only !== undefined && other === undefined) {
    const { review } = only.offer;
    await requireYes(host, only.part, { extension: refKey(review), digest: review.digest });
    return consents;
  }
  const taken = asked.map(({ offer }) => offer);
  await requireYes(host, {
    action: "together",
    workspace: placesOf(taken).join(" and "),
    parts: asked.map(({ part }) => part),
    links: [],
    effects: effectsOf(taken),
  });
  return consents;
}
