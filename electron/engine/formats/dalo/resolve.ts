import type { Fault, Wording } from "../../base/config/fault.ts";
import { quoteName } from "../../base/config/problem.ts";
import { type Asset, matchesOf } from "./inventory.ts";
import type { DaloManifest, ManifestMember } from "./manifest-schema.ts";
import { isSlotName } from "./names.ts";
import { type MemberKind, memberReference } from "./reference.ts";

export interface Resolution {
  found: { member: ManifestMember; asset: Asset }[];
  unresolved: { member: ManifestMember; fault: Fault }[];
}

const USUAL_PLACE: Record<MemberKind, string> = {
  skill: "skills/<name>/SKILL.md",
  agent: "agents/<name>/AGENT.md",
  instruction: "instructions/<name>.md",
};

function whyUnresolved(ref: string, matches: Asset[], sourceId: string): Wording | undefined {
  const { kind, source = sourceId, selector } = memberReference(ref);
  const [first, second] = matches;
  if (source !== sourceId) {
    return {
      message: `It is in the source ${quoteName(source)}, and this one is read as ${quoteName(sourceId)}.`,
      fix: "If they are the same, give that id with --source-id. If not, copy the member into this source.",
    };
  }
  if (first === undefined) {
    return {
      message: `The source has no ${kind} ${quoteName(selector)}.`,
      fix: `Add it as ${USUAL_PLACE[kind]}, beside the plugins folder, or correct the reference.`,
    };
  }
  if (second !== undefined) {
    return {
      message: `${quoteName(selector)} is ambiguous: it names both ${first.path} and ${second.path}.`,
      fix: "Rename one of the two, or give it an id and refer to that.",
    };
  }
  const fix = "Use at most 120 lower-case letters, digits, dots, underscores and hyphens.";
  const message = `${quoteName(first.name)} cannot be the name of a member.`;
  return isSlotName(first.name) ? undefined : { message, fix };
}

export function resolveMembers(
  { plugin }: DaloManifest,
  assets: Asset[],
  sourceId: string,
): Resolution {
  const resolution: Resolution = { found: [], unresolved: [] };
  for (const [index, member] of (plugin.members ?? []).entries()) {
    const matches = matchesOf(assets, memberReference(member.ref), sourceId);
    const wording = whyUnresolved(member.ref, matches, sourceId);
    if (wording === undefined) {
      resolution.found.push({ member, asset: matches[0] as Asset });
    } else {
      const path = ["plugin", "members", index, "ref"];
      resolution.unresolved.push({ member, fault: { path, ...wording } });
    }
  }
  return resolution;
}

/** What makes a package invalid: a required member that is not there, and two of one name. */
export function* resolutionFaults({ found, unresolved }: Resolution): Iterable<Fault> {
  for (const { member, fault } of unresolved) {
    if (member.requirement === "required") {
      yield fault;
    }
  }
  const refs = new Map<string, string>();
  for (const { member, asset } of found) {
    const id = `${asset.kind}:${asset.name}`;
    const earlier = refs.get(id);
    if (earlier !== undefined) {
      const message = `${quoteName(earlier)} and ${quoteName(member.ref)} are both ${id}.`;
      yield { path: ["plugin", "members"], message, fix: "Keep one of the two." };
    }
    refs.set(id, member.ref);
  }
}

export function kindsOfMembers({ plugin }: DaloManifest): MemberKind[] {
  return [...new Set((plugin.members ?? []).map(({ ref }) => memberReference(ref).kind))];
}
