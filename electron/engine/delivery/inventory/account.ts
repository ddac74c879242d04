import { agentsInWords } from "../../../../shared/agent-names.ts";
import type { Adoption, UnmanagedPlace } from "../../../../shared/inventory.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { examine } from "../../review/examine.ts";
import { locationOf } from "../../state/workspace/layout.ts";
import { serversOf } from "../../trust/approved.ts";

type Facts = Omit<Adoption, "steps" | "notes">;

const LIST = new Intl.ListFormat("en-GB");

function removalOf({ path, entry, linkTo }: UnmanagedPlace): string {
  if (entry !== undefined) {
    return `Take ${entry} out of ${path}, and keep the rest of that file as it is.`;
  }
  return linkTo === undefined ? `Move ${path} to Plugseal's trash.` : `Remove the link ${path}.`;
}

export function adoptionSteps({ item, link, vaulted }: Facts, content: Package): string[] {
  const steps: string[] = [];
  if (vaulted.length > 0) {
    steps.push(`Save ${LIST.format(vaulted)} in the vault.`);
  }
  steps.push(`Install it as ${locationOf(content.extension)}, and enable it.`);
  steps.push(...item.places.map(removalOf));
  if (link.length > 0) {
    steps.push(
      `Link ${agentsInWords(link)}: every enabled extension is delivered there from now on.`,
    );
  }
  const route =
    item.kind === "skill" ? "Deliver the approved copy" : "Relay it under the same name";
  return [...steps, `${route} to every linked agent.`];
}

function skillNotes({ item, tracked }: Facts, content: Package): string[] {
  const notes: string[] = [];
  const own = new Set(item.places.map(({ path }) => path));
  for (const folder of new Set(item.places.flatMap(({ linkTo }) => linkTo ?? []))) {
    if (!own.has(folder)) {
      notes.push(`${folder} stays where it is, but edits there no longer reach your agents.`);
    }
  }
  if (tracked.length > 0) {
    notes.push("No copy is delivered to a path that git tracks. Stage the removal, and then sync.");
  }
  if (examine(content).boundaries.length > 0) {
    notes.push("It has active content, and reaches no agent unless you approve that too.");
  }
  if (content.snapshot.leftOut.length > 0) {
    notes.push("What the review lists as left out is not in the copy that your agents get.");
  }
  return notes;
}

function serverNotes({ needed }: Facts, content: Package, dropped: string[]): string[] {
  const notes = [
    "The server works again once you have approved it, and then its list of tools.",
    "This cannot be undone: no copy of its entry is kept.",
    "Its tools keep their names, so the agents' own rules about them still apply.",
  ];
  if (needed.length > 0) {
    notes.push(`Enter ${LIST.format(needed)} afterwards: nothing is taken from the environment.`);
  }
  const isRemote = serversOf(content).some(({ transport }) => transport.type !== "stdio");
  notes.push(
    isRemote
      ? "If you signed in to it from your agent, you sign in once more, through Plugseal."
      : "It gets the variables that the review shows and basic ones such as PATH, and no others.",
  );
  if (dropped.length > 0) {
    notes.push(`These settings are not carried over: ${dropped.join(", ")}.`);
  }
  return notes;
}

/** What git did not track may be private, and its new place is one that teams commit. */
export function commitNotes(
  { personal }: Workspace,
  { tracked }: Facts,
  content: Package,
): string[] {
  if (personal || tracked.length > 0) {
    return [];
  }
  const location = locationOf(content.extension);
  return [
    `Git does not track the original, but ${location} is meant to be committed. If it holds anything private, such as a key, take that out or ignore that folder first.`,
  ];
}

export function adoptionNotes(facts: Facts, content: Package, dropped: string[]): string[] {
  const { item, tracked, vaulted } = facts;
  const notes: string[] = [];
  if (tracked.length > 0) {
    notes.push(`Git tracks ${LIST.format(tracked)}. Committing the change affects your team too.`);
  }
  if (tracked.length > 0 && vaulted.length > 0) {
    notes.push("A secret that was ever committed stays in git's history, so replace it.");
  }
  const own =
    item.kind === "skill" ? skillNotes(facts, content) : serverNotes(facts, content, dropped);
  return [...notes, ...own];
}
