import {
  accessLines,
  type CodeAccess,
  type Confinement,
  isWidened,
  withSettings,
} from "../../shared/access.ts";
import { sharesAccess } from "../../shared/hook-access.ts";
import { sealingLines } from "../../shared/packages.ts";
import { partName, partTitle } from "../../shared/part-names.ts";
import type { Boundary, KeyChange } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import {
  type DialogText,
  MAX_LINE_LENGTH,
  MAX_NAME_LENGTH,
  oneLine,
  section,
} from "./dialog-text.ts";
import type { ApprovalQuestion } from "./session/question.ts";

const MAX_DETAILED_BOUNDARIES = 2;
const MAX_PART_LENGTH = 110;
const MAX_PATH_LENGTH = 300;

export const KEY_WARNINGS: Record<KeyChange["change"], string> = {
  changed: "Warning: it is signed with a different key than before.",
  dropped: "Warning: it used to be signed, and no longer is.",
};

export const NOT_SANDBOXED =
  "Warning: its code is not confined. It runs with all your rights: it can read and change your files, use the network and start programs.";

export const VERBS: Record<ApprovalQuestion["action"], string> = {
  enable: "Enable",
  approve: "Approve",
  update: "Update",
  rollback: "Roll back",
  adopt: "Adopt",
};

function titleOf(id: string): string {
  return oneLine(partTitle(id), MAX_PART_LENGTH);
}

function detailsOf({ details, sealing }: Boundary): string[] {
  return [...details, ...(sealing ? sealingLines(sealing) : []).map(({ text }) => text)];
}

/** Says when there is more, or a harmless first command would pass for the whole boundary. */
function boundarySections({ action, boundaries }: ApprovalQuestion): string[] {
  const lead = action === "approve" ? "You approve" : "You also approve";
  if (boundaries.length > MAX_DETAILED_BOUNDARIES) {
    const lines = boundaries.map((each) => `${partTitle(each.id)}: ${detailsOf(each).join("; ")}`);
    return section(`${lead} ${boundaries.length} parts:`, lines);
  }
  return boundaries.flatMap((each) =>
    section(`${lead} the ${oneLine(partName(each.id), MAX_PART_LENGTH)}:`, detailsOf(each)),
  );
}

export function isUnsandboxed({ kind, confinement }: Boundary): boolean {
  const isCode = kind === "native-code" || kind === "agent-code" || kind === "tool";
  return isCode && !confinement?.access.confined;
}

/** A yes outlasts a setting that narrows, so this leaves those out. They are listed apart. */
function widestAccess({ access, settings }: Confinement): CodeAccess {
  return withSettings(access, { writableRoots: settings?.writableRoots ?? [] });
}

export function hasWideAccess({ confinement }: Boundary): boolean {
  return confinement !== undefined && isWidened(widestAccess(confinement));
}

/** No option is left out, since one of them can undo the rest. */
function containerSections({ id, confinement }: Boundary): string[] {
  const lines = confinement ? accessLines(confinement) : [];
  const said = lines.map(({ text }) => `• ${oneLine(text, MAX_PATH_LENGTH)}`);
  return [[`${titleOf(id)} runs in a container:`, ...said].join("\n")];
}

function isContainer({ confinement }: Boundary): boolean {
  return confinement?.container !== undefined && !confinement.access.confined;
}

/** What is lifted comes first, and no path or host is left out, since the page chose them. */
export function accessSections(boundaries: Boundary[]): string[] {
  const stated = new Map(
    boundaries.flatMap((each) => {
      const name = sharesAccess(each) ? "Each command hook" : titleOf(each.id);
      const entry = !isContainer(each) &&
        each.confinement && { name, ...widestAccess(each.confinement) };
      return entry
        ? [[JSON.stringify([sharesAccess(each) || each.id, entry]), entry] as const]
        : [];
    }),
  );
  const servers = [...stated.values()];
  const limits = new Set(
    boundaries.flatMap(({ confinement }) => {
      const { readOnly, offline } = (confinement?.access.confined && confinement.settings) || {};
      return [readOnly, offline].filter((limit) => limit !== undefined);
    }),
  );
  const confined = servers.filter((each) => each.confined);
  const paths = confined.flatMap(({ name, hosts = [], read, write }) => [
    ...hosts.map((host) => `• ${name} can reach ${oneLine(host, MAX_PATH_LENGTH)}`),
    ...write.map((path) => `• ${name} can change ${oneLine(path, MAX_PATH_LENGTH)}`),
    ...read.map((path) => `• ${name} can read ${oneLine(path, MAX_PATH_LENGTH)}`),
  ]);
  return [
    ...boundaries.filter(isContainer).flatMap(containerSections),
    ...section(
      "Not confined. It can read and change all that you can, your keys and logins included:",
      servers.filter((each) => !each.confined).map(({ name }) => name),
    ),
    ...section(
      "Not confined. Your agent runs this itself, with all that it can reach:",
      boundaries
        .filter(({ leftToAgent }) => leftToAgent)
        .map(({ id, confinement }) =>
          confinement?.access.confined
            ? `${titleOf(id)}, apart from its command hooks`
            : titleOf(id),
        ),
    ),
    ...section(
      "Confined. It can change only this project and its own data, and cannot read your keys or logins:",
      confined.map(({ name, network, hosts }) =>
        hosts
          ? `${name}, with named hosts only`
          : `${name}, with ${network ? "the" : "no"} network`,
      ),
    ),
    ...section("Limited further, until you change this:", [...limits]),
    ...(paths.length > 0 ? [["Beyond that:", ...paths].join("\n")] : []),
  ];
}

export function riskSection(accepted: string[]): string[] {
  return section("You accept the high-severity findings of:", accepted);
}

export function failOpenSection(failOpen: string[]): string[] {
  const guards = count(failOpen.length, "guard");
  return section(`Fail-open. Calls go through when no answer comes from ${guards}:`, failOpen);
}

export function grantSection(names: string[]): string[] {
  const hooks = count(names.length, "hook");
  return section(
    `May grant. ${hooks} can allow calls and change your permission rules, without asking:`,
    names,
  );
}

export function failClosedSection(names: string[]): string[] {
  const guards = count(names.length, "guard");
  return section(`Fail-closed. Calls are blocked when no answer comes from ${guards}:`, names);
}

export function trustLines({ newKey, publisher = "" }: ApprovalQuestion): string[] {
  const name = oneLine(publisher, MAX_NAME_LENGTH);
  return newKey ? [`This also trusts the key of “${name}” in this workspace:\n${newKey}`] : [];
}

export function approvalText(question: ApprovalQuestion): DialogText {
  const { changedFiles, keyChange, newKey, origin, mayGrant = [], failClosed = [] } = question;
  const verb = VERBS[question.action];
  const name = oneLine(question.name, MAX_NAME_LENGTH);
  const workspace = oneLine(question.workspace, MAX_NAME_LENGTH);
  const abilities = question.permissions.map((permission) => permission.summary);
  const isNative = question.boundaries.some(isUnsandboxed);
  const parts = count(question.boundaries.length, "part");
  const object = question.action === "approve" ? `${parts} of “${name}”` : `“${name}”`;
  const paragraphs = [
    ...(isNative ? [NOT_SANDBOXED] : []),
    ...(origin ? [`From ${oneLine(origin, MAX_LINE_LENGTH)}`] : []),
    ...(question.replacesEdits ? ["Your edited copy goes to the trash."] : []),
    ...(keyChange ? [KEY_WARNINGS[keyChange.change]] : []),
    ...(changedFiles ? [`${count(changedFiles, "file")} changed since you approved it.`] : []),
    ...section("Changed since you approved it, and may now do more:", question.changed ?? []),
    ...section("Stays off:", question.staysOff ?? []),
    ...section("These guards end, since it no longer declares them:", question.endedGuards ?? []),
    ...section("Warning:", question.warnings ?? []),
    ...section("What adopting does:", question.steps ?? []),
    ...section("What it can do:", [...question.concerns, ...abilities]),
    ...boundarySections(question),
    ...accessSections(question.boundaries),
    ...riskSection(question.acceptedRisks),
    ...grantSection(mayGrant),
    ...failOpenSection(question.failOpen),
    ...failClosedSection(failClosed),
    ...trustLines(question),
    `You approve exactly these bytes (${count(question.fileCount, "file")}):\n${question.digest}`,
  ];
  const isRisky =
    isNative ||
    question.boundaries.some(hasWideAccess) ||
    [...question.concerns, ...question.failOpen, ...mayGrant].length > 0;
  return {
    type: keyChange || isRisky ? "warning" : "question",
    message: `${verb} ${object} in ${workspace}?`,
    detail: paragraphs.join("\n\n"),
    yes: newKey ? `Trust key and ${verb.toLowerCase()}` : verb,
  };
}
