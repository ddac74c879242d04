import type { Fault } from "../../base/config/fault.ts";
import { type JsonPath, quoteName } from "../../base/config/problem.ts";
import type { DaloManifest, ManifestMember } from "./manifest-schema.ts";
import { KEBAB, nameFaults, repeatFaults, STABLE_ID } from "./names.ts";
import { MEMBER_KINDS, parseReference } from "./reference.ts";

function notAReference(path: JsonPath, text: string, kinds: string[]): Fault {
  const forms = kinds.map((kind) => `${kind}:<name>`).join(" or ");
  return {
    path,
    message: `${quoteName(text)} is not a reference that is allowed here.`,
    fix: `Write ${forms}. A source's id may stand before the name, as in ${kinds[0]}:company:review.`,
  };
}

function* memberFaults(
  { ref, requirement, fallback }: ManifestMember,
  path: JsonPath,
  required: Set<string>,
): Iterable<Fault> {
  const kind = parseReference(ref, MEMBER_KINDS)?.kind;
  if (kind === undefined) {
    yield notAReference([...path, "ref"], ref, MEMBER_KINDS);
    return;
  }
  if (requirement === "recommended" && kind !== "instruction") {
    const message = "Only an instruction pack can be recommended.";
    yield { path: [...path, "requirement"], message, fix: 'Use "required" or "optional".' };
  }
  if (fallback === undefined) {
    return;
  }
  const skillPath = [...path, "fallback", "skill"];
  if (kind !== "agent") {
    const message = "Only an agent can have a fallback.";
    yield { path: [...path, "fallback"], message, fix: "Remove it." };
  } else if (parseReference(fallback.skill, ["skill"]) === undefined) {
    yield notAReference(skillPath, fallback.skill, ["skill"]);
  } else if (!required.has(fallback.skill)) {
    const message = `${quoteName(fallback.skill)} is not a required member.`;
    yield { path: skillPath, message, fix: "List it as one, spelt the same way." };
  }
}

export function* pluginFaults({ plugin }: DaloManifest, folderName: string): Iterable<Fault> {
  const { name, description, id, members = [], requires = [] } = plugin;
  yield* nameFaults(["plugin", "name"], name, KEBAB);
  yield* nameFaults(["plugin", "id"], id, STABLE_ID);
  if (name !== folderName) {
    const message = `The name differs from that of its folder, ${quoteName(folderName)}.`;
    yield { path: ["plugin", "name"], message, fix: "Give the two the same name." };
  }
  if (description.trim() === "") {
    const fix = "Say what the plugin is for.";
    yield { path: ["plugin", "description"], message: "The description is blank.", fix };
  }

  const required = new Set(
    members.filter((member) => member.requirement === "required").map((member) => member.ref),
  );
  for (const [index, member] of members.entries()) {
    yield* memberFaults(member, ["plugin", "members", index], required);
  }
  for (const [index, { ref }] of requires.entries()) {
    if (parseReference(ref, ["plugin"]) === undefined) {
      yield notAReference(["plugin", "requires", index, "ref"], ref, ["plugin"]);
    }
  }
  for (const [key, list] of Object.entries({ members, requires })) {
    const refs = list.map(({ ref }) => ref);
    yield* repeatFaults(refs, (index) => ["plugin", key, index, "ref"]);
  }
}
