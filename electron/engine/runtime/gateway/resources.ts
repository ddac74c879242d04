import type { ReadResourceResult, Resource } from "@modelcontextprotocol/server";
import type { SkillContribution } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { byteSize } from "../../../../shared/wording.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import { textOf } from "../../base/snapshot/text.ts";
import type { Received } from "../../delivery/received.ts";
import { instructionsOf, untrusted } from "../../delivery/untrusted.ts";
import { type Approved, approvedContributions, type Sealed } from "../../trust/approved.ts";
import { fillOptions } from "../../trust/options.ts";
import { subjectOf } from "../calls.ts";
import type { Call } from "../gate.ts";
import { gatewayNames, type Nameable } from "../gateway-names.ts";
import { BUILT_IN_OWNER } from "../modules/built-ins.ts";
import type { ModuleSet } from "../modules/modules.ts";
import { promptOf } from "../modules/offer.ts";
import type { Runtime } from "../runtime.ts";
import type { Served } from "../served.ts";

const SKILL_URI = /^plugseal:\/\/skills\/([\w-]+)\/(.+)$/;
const INSTRUCTIONS_URI = /^plugseal:\/\/instructions\/([^/]+)$/;
const MAIN_FILE = "SKILL.md";
const MAX_FILE_BYTES = 4 * MIB;

export const SKILL_FILE_TEMPLATE = {
  name: "skill-file",
  description: "A file that a skill refers to, by its path in the skill's folder.",
  uriTemplate: "plugseal://skills/{skill}/{+path}",
};

type Content = { text: string } | { blob: string };

interface OfferedSkill extends Nameable {
  sealed: Approved<Sealed>;
  skill: SkillContribution;
}

export const PROMPT_URI = "plugseal://prompt";

export const PROMPT_RESOURCE: Resource = {
  uri: PROMPT_URI,
  name: "prompt",
  description: "The prompt that the approved plugins have composed.",
  mimeType: "text/plain",
};

/** The prompt that the caller's modules compose, as a client is given it. */
export function composedPrompt(set: ModuleSet, { caller }: Runtime): string {
  return untrusted(BUILT_IN_OWNER, promptOf(set, caller.root));
}

export async function readPrompt(
  runtime: Runtime,
  signal: AbortSignal,
): Promise<ReadResourceResult> {
  const set = await runtime.modules.current(signal);
  if (set === undefined) {
    const message = "No approved plugin composes a prompt.";
    throw new Refusal("not-found", message, "List the resources again.");
  }
  return { contents: [{ uri: PROMPT_URI, text: composedPrompt(set, runtime) }] };
}

function skillsOf(sealed: Approved<Sealed>): OfferedSkill[] {
  return approvedContributions(sealed)
    .filter((contribution) => contribution.kind === "skill")
    .map((skill) => {
      const parts = sealed.kind === "skill" ? [sealed.id] : [sealed.id, skill.name];
      return { sealed, skill, parts, kind: `${sealed.kind} ${skill.file ?? ""}` };
    });
}

async function offeredSkills(served: Served): Promise<Map<string, OfferedSkill>> {
  return gatewayNames((await served.all()).flatMap(skillsOf));
}

export async function listResources(served: Served, received: Received): Promise<Resource[]> {
  const lacking = [...(await offeredSkills(served))].filter(
    ([, { sealed, skill }]) => !received.has(sealed, skill),
  );
  const skills = lacking.map(([name, { skill }]) => ({
    uri: `plugseal://skills/${name}/${MAIN_FILE}`,
    name,
    description: skill.description,
    mimeType: "text/markdown",
  }));
  const instructed = (await served.all()).filter(
    (sealed) => instructionsOf(sealed) !== undefined && !received.hasInstructions(sealed),
  );
  const instructions = instructed.map(({ id }) => ({
    uri: `plugseal://instructions/${encodeURIComponent(id)}`,
    name: `${id} instructions`,
    mimeType: "text/plain",
  }));
  return [...skills, ...instructions];
}

function noSuchResource(uri: string): Refusal {
  const message = `${uri} is not offered. Its extension may be disabled or changed.`;
  return new Refusal("not-found", message, "List the resources again.");
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text).normalize("NFC");
  } catch {
    return text;
  }
}

/** From the sealed bytes in memory, so that no path ever reaches the disk. */
function contentOf({ sealed, skill }: OfferedSkill, path: string): Content | undefined {
  if (skill.file === undefined) {
    return path === MAIN_FILE ? { text: untrusted(sealed.id, skill.instructions) } : undefined;
  }
  const inPackage = path === MAIN_FILE ? skill.file : skill.file.replace(/[^/]*$/, () => path);
  const bytes = sealed.content.snapshot.files.get(inPackage)?.bytes;
  if (bytes === undefined) {
    return undefined;
  }
  if (bytes.length > MAX_FILE_BYTES) {
    const message = `${path} is larger than ${byteSize(MAX_FILE_BYTES)}, the limit of a resource.`;
    throw new Refusal("limit-exceeded", message, "Ask the user for the part that you need.");
  }
  const text = textOf(bytes);
  if (text === undefined) {
    return { blob: Buffer.from(bytes).toString("base64") };
  }
  return { text: path === MAIN_FILE ? fillOptions(sealed, text) : text };
}

/** Undefined unless the URI names a plugin's instructions. They go to every client, ungated. */
export async function readInstructions(
  served: Served,
  uri: string,
): Promise<ReadResourceResult | undefined> {
  const id = INSTRUCTIONS_URI.exec(uri)?.[1];
  if (id === undefined) {
    return undefined;
  }
  const text = instructionsOf(await served.require({ kind: "plugin", id: decoded(id) }));
  if (text === undefined) {
    throw noSuchResource(uri);
  }
  return { contents: [{ uri, text }] };
}

export async function skillCall(served: Served, uri: string): Promise<Call<ReadResourceResult>> {
  const [, name = "", path = ""] = SKILL_URI.exec(uri) ?? [];
  const offered = (await offeredSkills(served)).get(name);
  const current = offered && (await served.require(offered.sealed));
  const content = offered && contentOf(offered, decoded(path));
  if (offered === undefined || current !== offered.sealed || content === undefined) {
    throw noSuchResource(uri);
  }
  return {
    subject: subjectOf(current, name),
    operation: { type: "skill", name: current.kind === "skill" ? current.id : offered.skill.name },
    detail: () => `Read ${uri}`,
    again: () => skillCall(served, uri),
    run: async () => ({ contents: [{ uri, ...content }] }),
  };
}
