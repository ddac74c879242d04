import { accessLines } from "../../../shared/access.ts";
import { commandLine } from "../../../shared/command-line.ts";
import type { Contribution, Permission, Severity } from "../../../shared/extension.ts";
import { agentWarning, sharesAccess, statedTogether } from "../../../shared/hook-access.ts";
import { choicesOf, policyLines, policyNames } from "../../../shared/hook-policy.ts";
import { describeOrigin, originWarnings } from "../../../shared/origin.ts";
import { hashApproves } from "../../../shared/packages.ts";
import { partName, partTitle } from "../../../shared/part-names.ts";
import {
  type Boundary,
  type FileRole,
  type Finding,
  LEFT_OUT_WORDS,
  type Review,
} from "../../../shared/review.ts";
import { shownName } from "../../../shared/shown-name.ts";
import { byteSize, count } from "../../../shared/wording.ts";
import { problemLines } from "./failure.ts";
import { columns, indented, section, shortened } from "./layout.ts";
import { packageLines } from "./packages-text.ts";
import { type Line, type Span, type Style, styled } from "./terminal.ts";

const SEVERITY_STYLES: Record<Severity, Style> = { high: "red", medium: "yellow", low: "dim" };

const ROLE_WORDS: Record<FileRole, string> = {
  loaded: "loaded",
  run: "run",
  referred: "referred to",
  rest: "",
};

export function severitySpan(severity: Severity): Span {
  return styled(SEVERITY_STYLES[severity], severity.padEnd(8));
}

export function headingLines(review: Review): Line[] {
  const facts = [review.id, review.formatLabel, review.version, review.publisher].filter(Boolean);
  const derived = review.derived.map((field) => `The ${field} is derived: the manifest has none.`);
  return [
    [styled("bold", review.name), styled("dim", `  ${facts.join(" · ")}`)],
    ["  ", shortened(review.description)],
    ...indented(derived.map((note) => styled("dim", note))),
  ];
}

export function permissionLines(permissions: Permission[]): Line[] {
  return permissions.map(({ id, summary, severity }) => [
    severitySpan(severity),
    summary,
    styled("dim", ` (${id})`),
  ]);
}

export function abilityLines(review: Review): Line[] {
  const influence = review.program
    ? "Your agent reads what its code answers, and may act on that with the agent's own permissions."
    : "Your agent reads its instructions, and follows them with the agent's own permissions.";
  return section("What it can do", [...permissionLines(review.permissions), influence]);
}

function guardLines(boundary: Boundary): Span[] {
  const flags = choicesOf(boundary).map((term) => `--${policyNames({ [term]: true })}`);
  return [
    ...policyLines(boundary).map(({ text, isWarning }) =>
      isWarning ? styled("yellow", text) : text,
    ),
    ...(flags.length > 0
      ? [styled("dim", `To change that, approve it with ${flags.join(" or ")}.`)]
      : []),
  ];
}

export function agentLines(boundary: Boundary): Span[] {
  const warning = agentWarning(boundary);
  return warning === undefined ? [] : [styled("yellow", warning)];
}

export function reachLines({ confinement }: Boundary): Span[] {
  const lines = confinement ? accessLines(confinement) : [];
  return lines.map(({ text, isWarning }) => (isWarning ? styled("yellow", text) : text));
}

function confinementLines(boundary: Boundary): Span[] {
  const { confinement } = boundary;
  if (confinement === undefined) {
    return [];
  }
  const flags = confinement.access.confined
    ? "--allow-read, --allow-write, --allow-host, --no-network or --unconfined"
    : "--confined";
  const step = sharesAccess(boundary)
    ? `To change that for all command hooks, approve one with ${flags}.`
    : `To change that, approve it with ${flags}.`;
  return [...reachLines(boundary), ...(confinement.obstacle ? [] : [styled("dim", step)])];
}

export function hooksAccessLines(hooks: Boundary[]): Line[] {
  const [first] = hooks;
  const title = styled("bold", `Access of each of the ${hooks.length} command hooks`);
  return first === undefined ? [] : [title, ...indented(confinementLines(first))];
}

export function standingSpan({ approved }: Boundary): Span {
  return approved ? styled("green", "  approved") : styled("yellow", "  not approved");
}

/** `ownAccess` is false where the access is stated once for several hooks. */
export function termLines(boundary: Boundary, ownAccess: boolean): Line[] {
  return [
    ...guardLines(boundary),
    ...agentLines(boundary),
    ...(ownAccess ? confinementLines(boundary) : []),
    ...(boundary.caveat ? [styled("yellow", boundary.caveat)] : []),
    ...packageLines(boundary.sealing),
  ];
}

/** What a script needs to approve a part. */
function pinLines({ id, hash, sealing }: Boundary): Line[] {
  return [
    [styled("dim", "to approve or revoke it, name "), id],
    ...(hashApproves(sealing) ? [[styled("dim", "hash "), hash]] : []),
  ];
}

export function boundaryLines(boundaries: Boundary[], withPins: boolean = true): Line[] {
  const together = new Set(statedTogether(boundaries));
  const own = boundaries.flatMap((boundary): Line[] => [
    [styled("bold", partTitle(boundary.id)), standingSpan(boundary)],
    ...indented([
      boundary.summary,
      ...boundary.details.map((detail) => styled("cyan", detail)),
      ...termLines(boundary, !together.has(boundary)),
      ...(withPins ? pinLines(boundary) : []),
    ]),
  ]);
  return [...own, ...hooksAccessLines([...together])];
}

export function placeOf({ file, line, excerpt }: Finding): Line {
  const place = line === undefined ? file : `${file}:${line}`;
  return [" ".repeat(8), styled("cyan", place), excerpt === undefined ? "" : `  ${excerpt}`];
}

export function findingLines(findings: Finding[]): Line[] {
  const groups = new Map<string, Line[]>();
  for (const finding of findings) {
    const { code, severity, title, reason } = finding;
    const lines = groups.get(`${severity} ${code}`) ?? [
      [severitySpan(severity), styled("bold", `${title}. `), reason],
    ];
    lines.push(placeOf(finding));
    groups.set(`${severity} ${code}`, lines);
  }
  return [...groups.values()].flat();
}

/** What a program answers has sections of its own. */
type Listed = Exclude<Contribution, { handler: string }>;

function describeContribution(contribution: Listed): string {
  switch (contribution.kind) {
    case "instructions":
      return "Added to your agent's context";
    case "tool":
      return `Alias of the built-in ${contribution.target} tool`;
    case "agent":
      return `${shortened(contribution.description, 70)} Tools: ${(contribution.tools ?? ["any"]).join(", ") || "none"}`;
    case "view":
      return contribution.title;
    case "mcp": {
      const { transport } = contribution;
      return transport.type === "stdio"
        ? commandLine([transport.command, ...transport.args])
        : transport.url;
    }
    case "hook":
      return [contribution.event, contribution.matcher].filter(Boolean).join(" ");
    case "local-tool":
      return contribution.entry;
    case "tool-hook":
      return `${contribution.subject} ${contribution.phase}: ${contribution.tool}`;
    default:
      return shortened(contribution.description, 70);
  }
}

export function contributionRows(contributions: Contribution[]): Span[][] {
  const listed = contributions.filter((each): each is Listed => !("handler" in each));
  return listed.map((each) => [
    styled("dim", each.kind),
    shownName(each),
    describeContribution(each),
  ]);
}

export function omissionLines({ omissions }: Review): Line[] {
  const omitted = omissions.map(({ part, file, reason }) => [
    styled("bold", part),
    styled("dim", ` (${file}) `),
    reason,
  ]);
  return section("Not run or delivered", omitted);
}

export function contributionLines(review: Review): Line[] {
  const rows = contributionRows(review.contributions);
  return [...section("Contributions", columns(rows)), ...omissionLines(review)];
}

export function leftOutLines({ leftOut }: Review): Line[] {
  const rows = leftOut.map(({ path, reason }) => [path, styled("dim", LEFT_OUT_WORDS[reason])]);
  return section("Left out", columns(rows));
}

export function fileLines(review: Review): Line[] {
  const { files } = review;
  const total = files.reduce((sum, file) => sum + file.size, 0);
  const rows = files.map(({ path, size, executable, linkedTo, role }) => {
    const link = linkedTo && `linked to ${linkedTo}`;
    const facts = [byteSize(size), ROLE_WORDS[role], executable && "executable", link];
    return [path, styled("dim", facts.filter(Boolean).join(", "))];
  });
  return [
    ...section(`${count(files.length, "file")}, ${byteSize(total)}`, columns(rows)),
    ...leftOutLines(review),
  ];
}

export function keyChangeLines({ keyChange }: Pick<Review, "keyChange">): Line[] {
  if (keyChange === undefined) {
    return [];
  }
  const what =
    keyChange.change === "changed"
      ? "The signing key has changed."
      : "It used to be signed, and the signature has been dropped.";
  const advice = "Ask the publisher why.";
  return section("Signing key", [
    styled("red", `${what} ${advice}`),
    `Previous key: ${keyChange.previousFingerprint}`,
  ]);
}

function signatureWords({ signature, publisherTrusted }: Review): Span {
  if (signature.status !== "valid") {
    return signature.status === "invalid" ? styled("red", "invalid") : "unsigned";
  }
  const covers =
    signature.covers === "all-files" ? "covers every file" : "only the manifest is signed";
  return `valid, ${covers}; key ${publisherTrusted ? "trusted" : "not trusted"} in this workspace`;
}

export function identityRows(review: Review): Span[][] {
  const { signature, origin, claimedOrigin: claim } = review;
  const claimed = claim && [claim.repository, claim.commit, claim.path].filter(Boolean).join(" ");
  const others = review.otherManifests.join(", ");
  const caution = origin && originWarnings(origin).join(" ");
  const facts: [string, Span | undefined][] = [
    ["Manifest", others && `${review.manifestPath} was read, and not ${others}`],
    ["Origin", origin && describeOrigin(origin)],
    ["Caution", caution && styled("yellow", caution)],
    ["Claimed origin", claimed && `${claimed} (not verified)`],
    ["Signature", signatureWords(review)],
    ["Key", signature.status === "unsigned" ? undefined : signature.fingerprint],
    ["Manifest digest", review.manifestDigest],
    ["Command hash", review.surface && `${review.surface.hash} (does not cover the code)`],
    ["Digest", styled("bold", review.digest)],
  ];
  return facts.flatMap(([label, value]) => (value ? [[styled("dim", label), value]] : []));
}

export function warningLines({ warnings }: Review): Line[] {
  return section("Warnings", problemLines(warnings));
}

export function identityLines(review: Review): Line[] {
  return [...warningLines(review), ...section("Identity", columns(identityRows(review)))];
}

export function endedGuardLines(ids: string[] = []): Line[] {
  return ids.map((id) =>
    styled("yellow", `This version no longer declares a guard, the ${partName(id)}, so that ends.`),
  );
}
