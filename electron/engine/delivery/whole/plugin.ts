import type { AgentId, OmittedPart } from "../../../../shared/delivery.ts";
import type { Contribution } from "../../../../shared/extension.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { CLAUDE_MANIFEST } from "../../formats/manifests.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { awaitedInPlugin } from "../../trust/awaited.ts";
import { labelOf } from "../forms/dialects.ts";
import type { Forms } from "../forms/forms.ts";
import { inert } from "../forms/inert.ts";
import { programHookGap } from "../hook-support.ts";
import { whyWithheld } from "../native/components.ts";
import { isAdoptedServer } from "../server-forms.ts";
import { instructionsOf } from "../untrusted.ts";
import { copyOf } from "./copy.ts";
import { generatedFiles, textFile } from "./generated.ts";
import { withheldHooks } from "./hooks.ts";
import { optionFields } from "./options.ts";
import {
  addApprovedParts,
  addFiles,
  addHooks,
  type Draft,
  declare,
  withheldParts,
} from "./parts.ts";
import { serverFiles } from "./servers.ts";
import { inertTree } from "./tree.ts";

export interface WholeForms extends Forms {
  /** Its folder in the marketplace. */
  copy?: Snapshot;
}

/** A program is served by the gateway, and its hooks by the dispatcher. */
function whyLeftOut(each: Contribution, agent: AgentId): string | undefined {
  if (each.kind === "program-hook") {
    return programHookGap(each, agent);
  }
  return each.kind === "program-command" && !each.hidden
    ? "This agent gets it as a tool of the gateway, and not as a slash command."
    : undefined;
}

function draftOf(sealed: Approved<Sealed>, withheld: Contribution[]): Draft {
  const { tree, contributions, version, description } = sealed.content.extension;
  const draft: Draft = new Map();
  addFiles(draft, inertTree(sealed, withheld).files.values());
  addFiles(draft, contributions.filter((each) => !withheld.includes(each)).flatMap(generatedFiles));
  const own = tree === undefined ? { name: sealed.id, version, description } : {};
  declare(draft, CLAUDE_MANIFEST, { ...own, ...optionFields(sealed) });
  return draft;
}

/** The plugin's files and the hooks that can deny, with nothing that the agent would load. */
export function guardsCopy(sealed: Approved<Sealed>): Snapshot {
  const draft = draftOf(sealed, sealed.content.extension.contributions);
  addHooks(draft, sealed, true);
  return copyOf(sealed.id, [...draft.values()], sealed.content);
}

function wholeCopy(sealed: Approved<Sealed>, withheld: Contribution[]): Snapshot | undefined {
  const draft = draftOf(sealed, withheld);
  addFiles(
    draft,
    [...serverFiles(sealed)].map(([path, text]) => textFile(path, text)),
  );
  addHooks(draft, sealed, false);
  addApprovedParts(draft, sealed);
  const isEmpty = draft.size === 1 && sealed.content.extension.tree === undefined;
  return isEmpty ? undefined : copyOf(sealed.id, [...draft.values()], sealed.content);
}

/** What a plugin becomes for an agent that loads it whole. */
export function wholeForms(sealed: Approved<Sealed>, agent: AgentId): WholeForms {
  const { content, record } = sealed;
  const awaited = awaitedInPlugin(content, record);
  const items = content.extension.contributions.flatMap((each): OmittedPart[] => {
    const boundary = awaited.get(each);
    const reason = boundary ? whyWithheld(record, each, boundary) : whyLeftOut(each, agent);
    const cause = boundary ? "unapproved" : "unsupported";
    return reason === undefined ? [] : [{ part: labelOf(each), cause, reason }];
  });
  const instructions = instructionsOf(sealed);
  return {
    skills: [],
    commands: [],
    agents: [],
    instructions: instructions && inert(instructions),
    copy: isAdoptedServer(sealed) ? undefined : wholeCopy(sealed, [...awaited.keys()]),
    omissions: [...items, ...withheldHooks(sealed), ...withheldParts(sealed)],
  };
}
