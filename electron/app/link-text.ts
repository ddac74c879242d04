import { agentName } from "../../shared/agent-names.ts";
import {
  type DeliveryStatus,
  incompleteBesidesPackages,
  type PlanStep,
  partNames,
} from "../../shared/delivery.ts";
import { type DialogText, MAX_NAME_LENGTH, oneLine, section } from "./dialog-text.ts";
import type { LinkQuestion } from "./session/question.ts";

/** Four lists have to fit on one screen. */
const MOST_LINES = 5;

/** A plugin's folder is named by a hash, so the plugins are named instead, on one line. */
function placesOf(steps: PlanStep[]): string[] {
  const isPlugin = ({ kind, extension }: PlanStep): boolean => kind === "plugin" && !!extension;
  const plugins = new Set(steps.filter(isPlugin).map(({ extension }) => extension));
  const paths = new Set(steps.filter((step) => !isPlugin(step)).map(({ path }) => path));
  return plugins.size > 0 ? [`Its copy of ${[...plugins].join(", ")}`, ...paths] : [...paths];
}

/** What only waits for trust in the agent comes last, and is not named part by part. */
function lacksOf(statuses: DeliveryStatus[]): string[] {
  const lacks: string[] = [];
  const waits: string[] = [];
  for (const { extension, state, reason, parts } of statuses) {
    const lost = parts?.filter(({ cause }) => cause !== "untrusted").map(({ part }) => part);
    if (lost?.length === 0) {
      waits.push(`${extension}: Waits for your trust in the agent`);
    } else {
      lacks.push(`${extension}: ${lost ? partNames(lost) : (reason ?? state)}`);
    }
  }
  return [...lacks, ...waits];
}

function conflictsOf({ plan }: LinkQuestion): string[] {
  return placesOf(plan.steps.filter(({ action }) => action === "conflict"));
}

function lackingOf({ agent, plan }: LinkQuestion): string[] {
  const waiting = plan.packages.filter(({ state }) => state !== "delivered" && state !== "pending");
  const lacking = [...incompleteBesidesPackages(plan), ...waiting];
  return lacksOf(lacking.filter((status) => status.agent === agent));
}

function notesOf({ plan }: LinkQuestion): string[] {
  return plan.notes.map((note) => (typeof note === "string" ? note : note.text));
}

/** What the agents will go without, and what is left to do in them. */
export function linkLists(links: LinkQuestion[], most: number): string[] {
  const lists = Object.entries({
    "In the way, and left alone:": conflictsOf,
    "Not delivered in full:": lackingOf,
    "Good to know:": notesOf,
  });
  return lists.flatMap(([heading, of]) => section(heading, [...new Set(links.flatMap(of))], most));
}

/** It is the only question, so it also says what the agent will go without. */
export function linkText(question: LinkQuestion): DialogText {
  const { agent, workspace, plan } = question;
  const name = agentName(agent);
  const changed = placesOf(plan.steps.filter(({ action }) => action !== "conflict"));
  const paragraphs = [
    `From now on, Plugseal delivers what you enable here to ${name}.`,
    ...section("It changes now:", changed, MOST_LINES),
    ...linkLists([question], MOST_LINES),
    `The options beside ${name}, under Agents, show the whole plan.`,
  ];
  return {
    type: "question",
    message: `Link ${name} in ${oneLine(workspace, MAX_NAME_LENGTH)}?`,
    detail: paragraphs.join("\n\n"),
    yes: "Link",
  };
}
