import { existsSync } from "node:fs";
import { join } from "node:path";
import { sameValue, valueAt } from "../base/config/values.ts";
import {
  managedServers,
  managedSettings,
  ownSettings,
  projectKey,
  stateFile,
} from "./claude-files.ts";
import {
  forbidden,
  type Handed,
  isThroughConfig,
  type Restriction,
  type Rule,
  type Scene,
} from "./restriction.ts";
import { listIn, readSettings, type Settings, settingsAt } from "./settings.ts";
import { GATEWAY } from "./tool-names.ts";

interface Policy {
  scene: Scene;
  managed: Settings[];
  /** The managed files and the user's own, the one that wins first. */
  all: Settings[];
  /** What Claude Code remembers of this project. */
  project: Settings[];
  hasManagedServers: boolean;
}

/** What `strictPluginOnlyCustomization` calls each kind of part. */
const SURFACES: Partial<Record<Handed["kind"], string>> = {
  skill: "skills",
  command: "skills",
  agent: "agents",
  hook: "hooks",
  server: "mcp",
  tool: "mcp",
  prompt: "mcp",
};

/** `change` is what would let the part in, as an imperative. */
function setIn(
  { scene, managed }: Policy,
  file: string,
  says: string,
  change: string,
): Restriction {
  const isManaged = file === managedServers() || managed.some((each) => each.file === file);
  const who = isManaged ? "Ask your administrator to" : "To load it,";
  return forbidden(`${scene.shown(file)} ${says}.`, `${who} ${change}.`);
}

function pluginsOnly(policy: Policy, { kind, route }: Handed): Restriction | undefined {
  const name = "strictPluginOnlyCustomization";
  const surface = route === "package" ? "skills" : SURFACES[kind];
  const setting = settingsAt(policy.managed, name).find(
    ({ value }) => value === true || listIn(value).includes(surface),
  );
  if (route === "plugin" || surface === undefined || setting === undefined) {
    return undefined;
  }
  const says = `sets ${name}, so Claude Code takes this only from a marketplace's plugin`;
  return setIn(policy, setting.file, says, `leave "${surface}" out of that setting`);
}

function matchesPattern(pattern: unknown, text: string): boolean {
  try {
    return typeof pattern === "string" && new RegExp(pattern).test(text);
  } catch {
    // Claude Code matches nothing with a broken pattern.
    return false;
  }
}

/** With no folder, it is the source of the plugins that lie among the skills. */
function namesSource(entry: unknown, folder?: string): boolean {
  const source = valueAt(entry, ["source"]);
  if (folder === undefined) {
    return source === "skills-dir";
  }
  return source === "pathPattern"
    ? matchesPattern(valueAt(entry, ["pathPattern"]), folder)
    : source === "directory" && valueAt(entry, ["path"]) === folder;
}

function marketplaces(policy: Policy, { route }: Handed): Restriction | undefined {
  if (route === "loose") {
    return undefined;
  }
  const folder = route === "plugin" ? policy.scene.marketplace.folder : undefined;
  const what = folder === undefined ? "plugins in a skills folder" : "Plugseal's marketplace";
  const hasIt = ({ value }: Settings): boolean =>
    listIn(value).some((entry) => namesSource(entry, folder));
  const blocking = settingsAt(policy.managed, "blockedMarketplaces").find(hasIt);
  if (blocking !== undefined) {
    return setIn(policy, blocking.file, `blocks ${what} in blockedMarketplaces`, "unblock it");
  }
  const lists = settingsAt(policy.managed, "strictKnownMarketplaces");
  if (lists[0] === undefined || lists.some(hasIt)) {
    return undefined;
  }
  const entry = folder ? { source: "directory", path: folder } : { source: "skills-dir" };
  const says = `leaves ${what} out of strictKnownMarketplaces`;
  return setIn(policy, lists[0].file, says, `add \`${JSON.stringify(entry)}\` to that list`);
}

function pluginSwitch(files: Settings[], { scene }: Policy, part: Handed): Settings | undefined {
  return settingsAt(files, "enabledPlugins", `${part.entry}@${scene.marketplace.name}`)[0];
}

function switchedOff(policy: Policy, part: Handed): Restriction | undefined {
  const { kind, name, route } = part;
  if (route === "plugin") {
    const setting = pluginSwitch(policy.all, policy, part);
    return setting?.value === false
      ? setIn(policy, setting.file, "switches it off in enabledPlugins", "remove that entry")
      : undefined;
  }
  const [setting] = kind === "skill" ? settingsAt(policy.all, "skillOverrides", name) : [];
  return route === "loose" && setting?.value === "off"
    ? setIn(policy, setting.file, "switches it off in skillOverrides", "remove that entry")
    : undefined;
}

function servers(policy: Policy, part: Handed): Restriction | undefined {
  const isLoose = isThroughConfig(part);
  if (!isLoose && part.kind !== "server") {
    return undefined;
  }
  if (policy.hasManagedServers) {
    const says = "exists, so Claude Code starts no other MCP server";
    return setIn(policy, managedServers(), says, "allow servers of your own");
  }
  const loose = part.hasEntry ? part.name : GATEWAY;
  const name = isLoose ? loose : `plugin:${part.plugin}:${part.name}`;
  const [launcher] = policy.scene.gateway;
  const isIt = (entry: unknown): boolean => {
    const command = listIn(valueAt(entry, ["serverCommand"]));
    const isRelay = command[0] === launcher && command.includes(part.name);
    const startsIt = name === GATEWAY ? sameValue(command, policy.scene.gateway) : isRelay;
    return entry === name || valueAt(entry, ["serverName"]) === name || startsIt;
  };
  const hasIt = ({ value }: Settings): boolean => listIn(value).some(isIt);
  const denials = [
    ["deniedMcpServers", policy.all],
    ["disabledMcpjsonServers", [...policy.all, ...policy.project]],
    ["disabledMcpServers", policy.project],
  ] as const;
  for (const [list, files] of denials) {
    const setting = settingsAt([...files], list).find(hasIt);
    if (setting !== undefined) {
      return setIn(policy, setting.file, `has the server ${name} in ${list}`, "remove that entry");
    }
  }
  const isManagedOnly = settingsAt(policy.managed, "allowManagedMcpServersOnly")[0]?.value === true;
  const lists = settingsAt(isManagedOnly ? policy.managed : policy.all, "allowedMcpServers");
  return lists[0] === undefined || lists.some(hasIt)
    ? undefined
    : setIn(policy, lists[0].file, `leaves the server ${name} out of allowedMcpServers`, "add it");
}

/** A plugin that the administrator enables keeps its hooks where only managed hooks may run. */
function hooks(policy: Policy, part: Handed): Restriction | undefined {
  if (part.kind !== "hook") {
    return undefined;
  }
  const isForced = pluginSwitch(policy.managed, policy, part)?.value === true;
  const switches = [
    ["allowManagedHooksOnly", isForced ? [] : policy.managed],
    ["disableAllHooks", isForced ? policy.managed : policy.all],
  ] as const;
  for (const [name, files] of switches) {
    const [setting] = settingsAt([...files], name);
    if (setting?.value === true) {
      const says = `sets ${name} to true, so Claude Code runs no hook that Plugseal delivers`;
      return setIn(policy, setting.file, says, "remove that setting");
    }
  }
  return undefined;
}

export function claudePolicy(scene: Scene): Rule {
  const { workspace, user, repository = workspace.root } = scene;
  const managed = managedSettings().map(readSettings);
  const own = ownSettings(workspace.personal ? user : join(workspace.root, ".claude"), user);
  const policy: Policy = {
    scene,
    managed,
    all: [...managed, ...own.map(readSettings)],
    project: settingsAt([readSettings(stateFile(user))], "projects", projectKey(repository)),
    hasManagedServers: existsSync(managedServers()),
  };
  return (part) =>
    marketplaces(policy, part) ??
    pluginsOnly(policy, part) ??
    switchedOff(policy, part) ??
    hooks(policy, part) ??
    servers(policy, part);
}
