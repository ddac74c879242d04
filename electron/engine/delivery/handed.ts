import type { AgentId } from "../../../shared/delivery.ts";
import type { Contribution } from "../../../shared/extension.ts";
import type { Handed } from "../agents/restriction.ts";
import { ADAPTERS } from "../agents/table.ts";
import type { Offer } from "../state/deliveries-schema.ts";
import { type Approved, approvedContributions, type Sealed } from "../trust/approved.ts";
import { eventsFor, triggerOf } from "../trust/hook-terms.ts";
import { labelOf } from "./forms/dialects.ts";
import { hasOwnEntry } from "./relays.ts";
import type { Survey } from "./survey.ts";
import { entryName } from "./whole/names.ts";

type Contents = NonNullable<Offer["contents"]>;

type Way = Pick<Handed, "kind" | "route">;

export interface LabelledPart extends Handed {
  /** Absent for one that the offer names as omitted, and of which only a stand-in is handed over. */
  label?: string;
}

function eventsOf(each: Contribution): string[] | undefined {
  if (each.kind === "program-hook") {
    return each.point && eventsFor(triggerOf({ ...each, point: each.point }));
  }
  return each.kind === "hook" || each.kind === "tool-hook" ? eventsFor(triggerOf(each)) : undefined;
}

/** What a plugin has that is approved. An offer keeps it, so that a status need not parse. */
export function contentsOf(sealed: Approved<Sealed>): Offer["contents"] {
  const parts = approvedContributions(sealed).map((each) => {
    return { kind: each.kind, name: each.name, label: labelOf(each), events: eventsOf(each) };
  });
  const name = sealed.content.extension.tree?.name ?? sealed.id;
  return sealed.kind === "plugin" ? { name, parts } : undefined;
}

/** `copies` are the kinds of file and folder that the agent gets of the extension. */
function wayOf(kind: Contribution["kind"], agent: AgentId, copies: Set<string>): Way | undefined {
  const isPackaged = copies.has("package") && ADAPTERS[agent].packages?.loose === undefined;
  const inPlugin = copies.has("plugin") ? "plugin" : "loose";
  const route = isPackaged ? "package" : inPlugin;
  switch (kind) {
    case "skill":
      return { kind, route };
    case "command":
    case "agent":
      // Where it has no file of its own kind, a skill stands in for it.
      return { kind: route !== "loose" || copies.has(kind) ? kind : "skill", route };
    case "instructions":
      return { kind: copies.has(kind) ? kind : "prompt", route: "loose" };
    case "mcp":
      return { kind: "server", route: inPlugin };
    case "hook":
      return { kind, route: inPlugin };
    case "program-hook":
    case "tool-hook":
      return { kind: "hook", route: "loose" };
    case "tool":
    case "local-tool":
    case "program-tool":
    case "program-command":
      return { kind: "tool", route: "loose" };
    case "view":
      return undefined;
    default:
      return route === "plugin" ? { kind: "other", route } : undefined;
  }
}

/** The gateway serves these to an agent that has no form for them. */
function standIn({ kind, name }: Contents["parts"][number]): LabelledPart[] {
  const isServed = kind === "command" || kind === "agent" || kind === "program-command";
  return isServed ? [{ kind: "prompt", name, route: "loose" }] : [];
}

/** All of an extension that Plugseal gives to one agent, whether or not the agent loads it. */
export function handedTo(survey: Survey, offer: Offer, agent: AgentId): LabelledPart[] {
  const items = offer.items.filter((item) => item.agent === agent);
  const skills = items.filter(({ kind }) => kind === "skill");
  const folders = (): string[] => skills.map((item) => survey.destinationOf(item).path);
  if (offer.contents === undefined) {
    return skills.map(({ name }) => {
      return { kind: "skill", name, route: "loose", label: `The skill ${name}`, folders };
    });
  }
  const copies = new Set<string>(items.map(({ kind }) => kind));
  if (offer.settings.some((each) => each.agent === agent)) {
    copies.add("instructions");
  }
  const omitted = new Set(
    offer.omissions
      .filter((each) => each.agent === agent && each.cause !== "harmless")
      .map(({ part }) => part),
  );
  const { name: plugin, parts } = offer.contents;
  const shared = { plugin, entry: entryName(offer.extension.slice("plugin:".length)), folders };
  if (parts.length === 0 && omitted.size === 0 && copies.has("plugin")) {
    return [{ ...shared, kind: "other", name: plugin, route: "plugin", label: "The plugin" }];
  }
  return parts.flatMap((part) => {
    if (omitted.has(part.label)) {
      return standIn(part);
    }
    const hasEntry = part.kind === "mcp" && hasOwnEntry(offer, agent, part.name);
    const way = wayOf(part.kind, agent, copies);
    return way === undefined ? [] : { ...shared, ...part, ...way, hasEntry };
  });
}
