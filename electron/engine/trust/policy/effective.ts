import type { Problem } from "../../../../shared/failure.ts";
import {
  CAPABILITIES,
  type Capability,
  type ManagedPolicy,
  MODE_NAMES,
  modeText,
  type Setting,
  type Verdict,
} from "../../../../shared/permissions.ts";
import { coversHost } from "./hosts.ts";
import { DEFAULT_MODES, isLooser, overlayModes } from "./modes.ts";
import { type Modes, type Rules, ruleText, type ScopedRule } from "./rules.ts";
import type { RulesFile } from "./rules-file.ts";
import { commonPaths, coversPath } from "./writable-roots.ts";

const DEFAULT_VERDICTS: Record<Capability, Verdict> = {
  read: "allow",
  edit: "ask",
  bash: "ask",
  skill: "allow",
  mcp: "ask",
  webfetch: "allow",
};

const DEFAULT_RULES: ScopedRule[] = CAPABILITIES.map((capability) => ({
  rule: {
    verdict: DEFAULT_VERDICTS[capability],
    key: `permission.${capability}`,
    origin: "default",
  },
  capabilities: [capability],
}));

export interface WeighedFile extends RulesFile {
  /** The user's files need no approval. */
  approved: boolean;
}

interface EffectiveRule extends ScopedRule {
  active: boolean;
}

/** What holds whatever the files say. */
export interface Imposed {
  flags: Partial<Modes>;
  managed: ManagedPolicy;
}

/** All files together. */
export interface Effective {
  files: WeighedFile[];
  rules: EffectiveRule[];
  modes: Modes;
  hostLists: Setting<string[]>[];
  writableRoots: string[];
  imposed: Imposed;
  problems: Problem[];
}

/** The modes of the user's files, given in order, over the defaults. */
export function userModes(files: Pick<Rules, "modes">[]): Modes {
  return files.reduceRight((modes, file) => overlayModes(modes, file.modes), DEFAULT_MODES);
}

function ofUser(files: RulesFile[]): RulesFile[] {
  return files.filter((file) => file.origin === "user");
}

function modesOf(files: WeighedFile[]): Modes {
  return files.reduceRight(
    (modes, { modes: over, approved }) =>
      overlayModes(modes, over, (mode, replaced) => approved || !isLooser(mode, replaced)),
    DEFAULT_MODES,
  );
}

/** An approved list stands in for the user's. One that is not can only add to it. */
function hostListsOf(files: WeighedFile[]): Setting<string[]>[] {
  const listing = files.filter((file) => file.hosts !== undefined);
  const last = listing.findIndex((file) => file.approved);
  return (last === -1 ? listing : listing.slice(0, last + 1)).flatMap((file) => file.hosts ?? []);
}

/** The first approved list stands. One before it that is not approved can only take from it. */
function rootsOf(files: WeighedFile[], { writableRoots: managed }: ManagedPolicy): string[] {
  const listing = files.filter((file) => file.writableRoots !== undefined);
  const standing = listing.slice(0, listing.findIndex((file) => file.approved) + 1);
  const lists = standing.map((file) => file.writableRoots?.value ?? []);
  const [granted = []] = lists.slice(-1);
  return commonPaths([granted, ...lists, ...(managed ? [managed] : [])]);
}

function narrowedBy(modes: Modes, { file, sandboxMode, networkAccess }: ManagedPolicy): Modes {
  const place = { origin: "managed", file } as const;
  const pinned = {
    sandboxMode: sandboxMode && { value: sandboxMode, ...place },
    networkAccess: networkAccess === false ? { value: false, ...place } : undefined,
  };
  return overlayModes(
    modes,
    pinned,
    (mode, other) => mode.value === false || isLooser(other, mode),
  );
}

export function combine(files: WeighedFile[], imposed: Imposed): Effective {
  const written = files.flatMap(({ rules, approved }) =>
    rules.map((each) => ({ ...each, active: approved || each.rule.verdict !== "allow" })),
  );
  return {
    files,
    rules: [...written, ...DEFAULT_RULES.map((each) => ({ ...each, active: true }))],
    modes: narrowedBy(overlayModes(modesOf(files), imposed.flags), imposed.managed),
    writableRoots: rootsOf(files, imposed.managed),
    imposed,
    hostLists: hostListsOf(files),
    problems: files.flatMap((file) => file.problems),
  };
}

/** What a project's file does only while it is approved. */
export function loosenings(file: RulesFile, files: RulesFile[]): string[] {
  if (file.origin === "user") {
    return [];
  }
  const own = userModes(ofUser(files));
  const modes = MODE_NAMES.flatMap((name) => {
    const mode = file.modes[name];
    return mode !== undefined && isLooser(mode, own[name]) ? [modeText(name, mode)] : [];
  });
  const ownHosts = ofUser(files).find((each) => each.hosts !== undefined)?.hosts?.value;
  const hosts = (file.hosts?.value ?? [])
    .filter((host) => ownHosts !== undefined && !coversHost(ownHosts, host))
    .map((host) => `connections to ${host}`);
  const ownRoots = ofUser(files).find((each) => each.writableRoots)?.writableRoots?.value ?? [];
  const roots = (file.writableRoots?.value ?? [])
    .filter((path) => !coversPath(ownRoots, path))
    .map((path) => `changes to ${path} by confined code`);
  const allowing = file.rules.filter(({ rule }) => rule.verdict === "allow");
  return [...modes, ...allowing.map(({ rule }) => ruleText(rule)), ...hosts, ...roots];
}
