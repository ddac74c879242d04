import { type AgentId, agentsOf } from "../../../../shared/delivery.ts";
import type { Failure } from "../../../../shared/failure.ts";
import type { PlainSecret, Unmanaged, UnmanagedPlace } from "../../../../shared/inventory.ts";
import type { JsonObject } from "../../../../shared/json-object.ts";
import type { Finding } from "../../../../shared/review.ts";
import type { AgentPlugin } from "../../agents/installed-plugins.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import type { Workspace } from "../../base/workspace.ts";
import { slugId } from "../../formats/id.ts";
import type { Package } from "../../formats/package.ts";
import { examine } from "../../review/examine.ts";
import { shownPath } from "../destinations.ts";

/** One place of an original. Its path is absolute, with every link above it followed. */
export type Holder = { path: string; agents: AgentId[] } & (
  | { type: "folder" }
  | { type: "link"; target: string }
  | EntryPlace
  | { type: "plugin"; agent: AgentId; plugin: AgentPlugin }
);

export type PluginHolder = Extract<Holder, { type: "plugin" }>;

export interface EntryPlace {
  type: "json-key" | "toml-table";
  key: string[];
  /** The whole file as the entry was read from it, which a write is compared with. */
  text: string;
  /** The user's rules about the server's tools that the entry holds, if any. */
  toolRules?: JsonObject;
}

/** An unmanaged skill, server or plugin as it was read just now. It never leaves the engine. */
export interface Original {
  kind: Unmanaged["kind"];
  /** Of its folder or entry. */
  name: string;
  description: string;
  holders: Holder[];
  /** What it would be installed as. Absent when it cannot be read. */
  content?: Package;
  error?: Failure;
  /** A hash that differs once the original does, even if only in a secret. */
  stamp: string;
  secrets: PlainSecret[];
  /** The plain-text secrets, by credential field. */
  values: Map<string, string>;
  /** The server under which a field is saved, where that is not the original's own name. */
  owners?: Map<string, string>;
  /** Settings that are not carried over. */
  dropped: string[];
  /** The values of a plugin's options that are no secrets. */
  settings?: JsonObject;
  /** Other plugins of its name that are switched on, and stay so. */
  rivals?: PluginHolder[];
}

/** Picks the originals worth reading, by the name of their folder or entry. */
export type Wanted = (name: string) => boolean;

/** What is known of one before it is read. */
export function unreadOriginal(kind: Original["kind"], name: string, holders: Holder[]): Original {
  const values = new Map<string, string>();
  return { kind, name, description: "", holders, stamp: "", secrets: [], values, dropped: [] };
}

export function pluginHolders({ holders }: Original): PluginHolder[] {
  return holders.filter((holder) => holder.type === "plugin");
}

export function placeOf(workspace: Workspace, holder: Holder): UnmanagedPlace {
  const place = { path: shownPath(workspace, holder.path), agents: holder.agents };
  if (holder.type === "folder") {
    return place;
  }
  if (holder.type === "plugin") {
    return { ...place, plugin: holder.plugin.key };
  }
  return holder.type === "link"
    ? { ...place, linkTo: shownPath(workspace, holder.target) }
    : { ...place, entry: holder.key.join(".") };
}

export function idOf(workspace: Workspace, { name, holders }: Original): string {
  const first = holders.find(({ type }) => type !== "link") ?? holders[0];
  const { path, entry = "" } = first ? placeOf(workspace, first) : { path: "" };
  // A plugin's folder changes with its version.
  const where = first?.type === "plugin" ? [first.agent, first.plugin.key] : [path, entry];
  return `${slugId(name)}@${sha256(where.join("\n")).slice(0, 8)}`;
}

/** A server's are found in its generated plugin, whose lines are not those of the config. */
function findingsOf(workspace: Workspace, { kind, content, holders }: Original): Finding[] {
  const findings = content === undefined ? [] : examine(content).findings;
  const [config] = holders;
  if (kind !== "server" || config === undefined) {
    return findings;
  }
  const file = shownPath(workspace, config.path);
  return findings.map(({ line: _, ...finding }) => ({ ...finding, file }));
}

export function describeOriginal(workspace: Workspace, original: Original): Unmanaged {
  const { kind, name, description, holders, content, secrets, error } = original;
  return {
    id: idOf(workspace, original),
    kind,
    name,
    description,
    agents: agentsOf(holders),
    places: holders.map((holder) => placeOf(workspace, holder)),
    runsCode: kind === "server" || (!!content && examine(content).boundaries.length > 0),
    findings: findingsOf(workspace, original),
    secrets,
    ...(error && { error }),
  };
}

/** Copies that would be installed as the same thing are one original, in several places. */
export function mergeCopies(originals: Original[]): Original[] {
  const merged = new Map<string | Original, Original>();
  for (const original of originals) {
    const { name, content, error, values } = original;
    const key =
      content === undefined || error !== undefined
        ? original
        : JSON.stringify([name, content.snapshot.digest, [...values]]);
    const first = merged.get(key);
    if (first === undefined) {
      merged.set(key, original);
    } else {
      first.holders.push(...original.holders);
      first.stamp = sha256(first.stamp + original.stamp);
      first.dropped = [...new Set([...first.dropped, ...original.dropped])];
    }
  }
  return [...merged.values()];
}
