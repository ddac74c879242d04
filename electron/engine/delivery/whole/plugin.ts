import type { AgentId, OmittedPart } from "../../../../shared/delivery.ts";
import type { Contribution } from "../../../../shared/extension.ts";
import type { JsonObject } from "../../../../shared/json-object.ts";
import type { Snapshot, UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { CLAUDE_MANIFEST } from "../../formats/manifests.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { awaitedInPlugin } from "../../trust/awaited.ts";
import { labelOf } from "../forms/dialects.ts";
import type { Forms } from "../forms/forms.ts";
import { inert } from "../forms/inert.ts";
import { programHookGap } from "../hook-support.ts";
import { whyWithheld } from "../native/components.ts";
import { instructionsOf } from "../untrusted.ts";
import { copyOf } from "./copy.ts";
import { generatedFiles, textFile } from "./generated.ts";
import { optionFields } from "./options.ts";
import { serverFiles } from "./servers.ts";
import { inertTree, jsonFile } from "./tree.ts";

export interface WholeForms extends Forms {
  /** Its folder in the marketplace. */
  copy?: Snapshot;
}

/** Without the manifest, which `fields` become. */
interface Draft {
  files: UnhashedFile[];
  fields: JsonObject;
}

function textFiles(texts: Map<string, string>): UnhashedFile[] {
  return [...texts].map(([path, text]) => textFile(path, text));
}

function draftOf(sealed: Approved<Sealed>, withheld: Contribution[]): Draft {
  const { tree, contributions, version, description } = sealed.content.extension;
  if (tree === undefined) {
    const files = contributions.filter((each) => !withheld.includes(each)).flatMap(generatedFiles);
    return { files, fields: { name: sealed.id, version, description } };
  }
  const { files } = inertTree(sealed, withheld);
  return {
    files: [...files.values()].filter(({ path }) => path !== CLAUDE_MANIFEST),
    fields: JSON.parse(new TextDecoder().decode(files.get(CLAUDE_MANIFEST)?.bytes)),
  };
}

function finished(sealed: Approved<Sealed>, { files, fields }: Draft): Snapshot | undefined {
  const isEmpty = files.length === 0 && sealed.content.extension.tree === undefined;
  return isEmpty ? undefined : copyOf(sealed, [...files, jsonFile(CLAUDE_MANIFEST, fields)]);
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

/** What a plugin becomes for an agent that loads it whole. */
export function wholeForms(sealed: Approved<Sealed>, agent: AgentId): WholeForms {
  const { content, record } = sealed;
  const awaited = awaitedInPlugin(content, record);
  const omissions = content.extension.contributions.flatMap((each): OmittedPart[] => {
    const boundary = awaited.get(each);
    const reason = boundary ? whyWithheld(record, each, boundary) : whyLeftOut(each, agent);
    const cause = boundary ? "unapproved" : "unsupported";
    return reason === undefined ? [] : [{ part: labelOf(each), cause, reason }];
  });
  const draft = draftOf(sealed, [...awaited.keys()]);
  draft.files.push(...textFiles(serverFiles(sealed)));
  Object.assign(draft.fields, optionFields(sealed));
  const instructions = instructionsOf(sealed);
  return {
    skills: [],
    commands: [],
    agents: [],
    instructions: instructions && inert(instructions),
    copy: finished(sealed, draft),
    omissions,
  };
}
