import type {
  AgentId,
  Blocker,
  OmittedPart,
  PackageComponent,
} from "../../../../shared/delivery.ts";
import type { CompositePlugin, Contribution } from "../../../../shared/extension.ts";
import { joinHints } from "../../../../shared/hint.ts";
import type { PackageLayout } from "../../agents/adapter.ts";
import { ADAPTERS } from "../../agents/table.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { slugId } from "../../formats/id.ts";
import { capturePackage } from "../../formats/package.ts";
import { openBuiltIn } from "../../sources/bundled.ts";
import { BUILT_IN } from "../../sources/shelves.ts";
import type { Item } from "../../state/deliveries-schema.ts";
import { type Approved, approvedContributions, type Sealed } from "../../trust/approved.ts";
import { awaitedBoundaries } from "../../trust/awaited.ts";
import { unapprovedBlocker } from "../../trust/blocker.ts";
import type { Caution } from "../cautions.ts";
import { NO_HOOKS, programHookGap } from "../hook-support.ts";
import { componentsOf, unsupportedBlocker, whyWithheld } from "../native/components.ts";
import { becomes, packagedName } from "../native/mapping.ts";
import { memberForms, memberSkills, type Naming } from "../native/members.ts";
import { packageName, packageOf } from "../native/package.ts";
import { instructionsOf } from "../untrusted.ts";
import { labelOf, type PromptFile } from "./dialects.ts";
import { inert } from "./inert.ts";
import { loneSkillForms } from "./lone-skill.ts";
import { alone, type Peers } from "./peers.ts";
import { pluginForms } from "./plugin.ts";

export interface SkillForm {
  name: string;
  snapshot: Snapshot;
  /** Where that is not the folder of lone skills. */
  folder?: Item["folder"];
}

/** What an extension becomes for one agent. */
export interface Forms {
  skills: SkillForm[];
  commands: PromptFile[];
  agents: PromptFile[];
  instructions?: string;
  package?: { name: string; snapshot: Snapshot; components: PackageComponent[] };
  omissions: OmittedPart[];
  /** Set when it becomes nothing at all. */
  blocker?: Blocker;
}

export type ItemForms = Pick<Forms, "skills" | "commands" | "agents" | "omissions">;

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

/** Outside its package a member carries the plugin's id, since it lies among those of others. */
function looseName({ id }: Approved<Sealed>, { name }: Contribution): string {
  return slugId(`${id}-${name}`);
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

/** Adds the instructions, and all that the agent goes without, to what `place` makes of the rest. */
function itemForms(
  sealed: Approved<Sealed>,
  agent: AgentId,
  place: (approved: Contribution[]) => ItemForms,
): Forms {
  const omissions = [...withheld(sealed), ...unread(sealed)];
  const approved: Contribution[] = [];
  for (const each of approvedContributions(sealed)) {
    const reason = whyLeftOut(each, agent);
    if (reason === undefined) {
      approved.push(each);
    } else {
      omissions.push({ part: labelOf(each), reason });
    }
  }
  const forms = place(approved);
  const instructions = ADAPTERS[agent].takesInstructions ? instructionsOf(sealed) : undefined;
  return {
    ...forms,
    omissions: [...omissions, ...forms.omissions],
    instructions: instructions && inert(instructions),
  };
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
  const nameOf: Naming = isLoaded ? packagedName : (each) => looseName(sealed, each);
  const items = itemForms(sealed, agent, (approved) =>
    memberForms(sealed, approved, agent, nameOf),
  );
  const { omissions } = items;
  const inside = isLoaded ? items : { skills: memberSkills(sealed, packagedName), agents: [] };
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

export function agentForms(
  sealed: Approved<Sealed>,
  agent: AgentId,
  hooksOff?: Caution,
  peers: Peers = alone(agent),
): Forms {
  const { content, record } = sealed;
  const composite = content.extension.bundle;
  const layout = ADAPTERS[agent].packages;
  const unapproved = unapprovedBlocker(content, record, awaitedBoundaries(content, record));
  if (unapproved !== undefined) {
    return blockedForms(unapproved);
  }
  if (sealed.kind === "skill") {
    return itemForms(sealed, agent, (approved) => loneSkillForms(sealed, approved, agent, peers));
  }
  if (composite === undefined) {
    return itemForms(sealed, agent, (approved) =>
      pluginForms(sealed, approved, agent, peers.linked),
    );
  }
  if (layout === undefined) {
    const nameOf: Naming = (each) => looseName(sealed, each);
    return itemForms(sealed, agent, (approved) => memberForms(sealed, approved, agent, nameOf));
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
