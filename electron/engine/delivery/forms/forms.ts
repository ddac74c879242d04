import type {
  AgentId,
  Blocker,
  OmittedPart,
  PackageComponent,
} from "../../../../shared/delivery.ts";
import type {
  CompositePlugin,
  Contribution,
  SkillContribution,
} from "../../../../shared/extension.ts";
import { joinHints } from "../../../../shared/hint.ts";
import type { PackageLayout } from "../../agents/adapter.ts";
import { ADAPTERS } from "../../agents/table.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { slugId } from "../../formats/id.ts";
import { capturePackage } from "../../formats/package.ts";
import { openBuiltIn } from "../../sources/bundled.ts";
import { BUILT_IN } from "../../sources/shelves.ts";
import { type Approved, approvedContributions, type Sealed } from "../../trust/approved.ts";
import { awaitedBoundaries } from "../../trust/awaited.ts";
import { unapprovedBlocker } from "../../trust/blocker.ts";
import type { Caution } from "../cautions.ts";
import { NO_HOOKS, programHookGap } from "../hook-support.ts";
import { componentsOf, unsupportedBlocker, whyWithheld } from "../native/components.ts";
import { becomes, packagedName } from "../native/mapping.ts";
import { packageName, packageOf } from "../native/package.ts";
import { instructionsOf } from "../untrusted.ts";
import { DIALECTS, labelOf } from "./dialects.ts";
import { inert } from "./inert.ts";
import { skillFolder } from "./skills.ts";

export interface SkillForm {
  name: string;
  snapshot: Snapshot;
}

/** What an extension becomes for one agent. */
export interface Forms {
  skills: SkillForm[];
  commands: { name: string; text: string }[];
  agents: { name: string; extension: ".md" | ".toml"; text: string }[];
  instructions?: string;
  package?: { name: string; snapshot: Snapshot; components: PackageComponent[] };
  omissions: OmittedPart[];
  /** Set when it becomes nothing at all. */
  blocker?: Blocker;
}

type Naming = (contribution: Contribution) => string;

export function blockedForms(blocker: Blocker): Forms {
  const omissions = [{ part: "Everything", reason: joinHints(blocker.reason, blocker.hint) }];
  return { skills: [], commands: [], agents: [], omissions, blocker };
}

function withheld({ content, record }: Approved<Sealed>): Forms["omissions"] {
  return [...awaitedBoundaries(content, record)].map(([contribution, awaited]) => ({
    part: labelOf(contribution),
    cause: "unapproved",
    reason: whyWithheld(record, contribution, awaited),
  }));
}

/** A composite plugin answers for all its parts, so what its reader left out is recorded too. */
function unread({ content: { extension } }: Approved<Sealed>): Forms["omissions"] {
  const omissions = extension.bundle === undefined ? [] : extension.omissions;
  return omissions.map(({ part, reason, cause }) => ({ part, reason, cause }));
}

/** A plugin's items carry its id, because agents keep all of them in one folder. */
function looseName({ kind, id }: Approved<Sealed>, { name }: Contribution): string {
  return kind === "skill" ? id : slugId(`${id}-${name}`);
}

function skillForms(sealed: Approved<Sealed>, nameOf: Naming): SkillForm[] {
  return approvedContributions(sealed)
    .filter((each): each is SkillContribution => each.kind === "skill")
    .map((skill) => ({ name: nameOf(skill), snapshot: skillFolder(sealed, nameOf(skill), skill) }));
}

/** Why the agent goes without it, whatever is approved. A program is served by the gateway. */
function whyLeftOut(each: Contribution, agent: AgentId): string | undefined {
  switch (each.kind) {
    case "agent":
    case "tool-hook": {
      const { outcome, description } = becomes(each, agent);
      return outcome === "omitted" || outcome === "fallback" ? description : undefined;
    }
    case "hook":
      return ADAPTERS[agent].hooks === undefined ? NO_HOOKS : undefined;
    case "program-hook":
      return programHookGap(each, agent);
    case "program-command":
      return each.hidden
        ? undefined
        : "This agent gets it as a tool of the gateway, and not as a slash command.";
    default:
      return undefined;
  }
}

function itemForms(sealed: Approved<Sealed>, agent: AgentId, nameOf: Naming): Forms {
  const forms: Forms = {
    skills: skillForms(sealed, nameOf),
    commands: [],
    agents: [],
    omissions: [...withheld(sealed), ...unread(sealed)],
  };
  const { dialect } = ADAPTERS[agent];
  for (const each of approvedContributions(sealed)) {
    const reason = whyLeftOut(each, agent);
    if (reason !== undefined) {
      forms.omissions.push({ part: labelOf(each), reason });
    } else if (each.kind === "command" || each.kind === "agent") {
      DIALECTS[dialect ?? "gateway"](forms, sealed, nameOf(each), each, agent);
    }
  }
  const instructions = dialect && instructionsOf(sealed);
  return { ...forms, instructions: instructions && inert(instructions) };
}

/** An agent that loads the members from the package gets them nowhere else. */
function packageForms(
  sealed: Approved<Sealed>,
  composite: CompositePlugin,
  agent: AgentId,
  layout: PackageLayout,
): Forms {
  const { content, record } = sealed;
  const isLoaded = layout.loose === undefined;
  const items = itemForms(
    sealed,
    agent,
    isLoaded ? packagedName : (each) => looseName(sealed, each),
  );
  const { omissions } = items;
  const inside = isLoaded ? items : { skills: skillForms(sealed, packagedName), agents: [] };
  const outside = isLoaded ? { ...items, skills: [], agents: [] } : items;
  const components = componentsOf(content, record, agent);
  const snapshot = packageOf(
    sealed,
    composite,
    agent,
    layout,
    { ...inside, omissions },
    components,
  );
  const name = packageName(composite, layout);
  return { ...outside, package: { name, snapshot, components } };
}

export function agentForms(sealed: Approved<Sealed>, agent: AgentId, hooksOff?: Caution): Forms {
  const { content, record } = sealed;
  const composite = content.extension.bundle;
  const layout = ADAPTERS[agent].packages;
  const unapproved = unapprovedBlocker(content, record, awaitedBoundaries(content, record));
  if (unapproved !== undefined) {
    return blockedForms(unapproved);
  }
  if (composite === undefined || layout === undefined) {
    return itemForms(sealed, agent, (each) => looseName(sealed, each));
  }
  const unsupported = unsupportedBlocker(content, agent, hooksOff);
  return unsupported === undefined
    ? packageForms(sealed, composite, agent, layout)
    : blockedForms(unsupported);
}

export function builtInForms(): Promise<SkillForm[]> {
  return Promise.all(
    [...BUILT_IN.keys()].map(async (name) => {
      const { snapshot } = await capturePackage(openBuiltIn(name).tree);
      return { name, snapshot };
    }),
  );
}
