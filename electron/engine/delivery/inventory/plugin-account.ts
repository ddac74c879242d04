import { agentName, agentsInWords } from "../../../../shared/agent-names.ts";
import { giveCredential, giveSetting } from "../../../../shared/common-hints.ts";
import { type Hint, joinHints, suggestIn } from "../../../../shared/hint.ts";
import type { Adoption } from "../../../../shared/inventory.ts";
import { isGuarded } from "../../agents/events.ts";
import { ADAPTERS } from "../../agents/table.ts";
import type { Workspace } from "../../base/workspace.ts";
import { credentialName, lacksDefault } from "../../formats/options.ts";
import type { Package } from "../../formats/package.ts";
import { locationOf } from "../../state/workspace/layout.ts";
import { serversOf } from "../../trust/approved.ts";
import { addressesOf } from "../../trust/credentials.ts";
import { optionsOf } from "../../trust/settings.ts";
import { shownPath } from "../destinations.ts";
import { type Original, type PluginHolder, pluginHolders } from "./original.ts";
import { holdsData, managedData } from "./plugin-data.ts";
import { registryOf } from "./take-plugin.ts";

type Facts = Omit<Adoption, "steps" | "notes">;

const LIST = new Intl.ListFormat("en-GB");

/** The boundaries of its hooks that can stop a call or a turn. */
export function guardsOf({ extension }: Package): string[] {
  return extension.contributions.flatMap((each) =>
    each.kind === "hook" && isGuarded(each.event) ? [`hook:${each.name}`] : [],
  );
}

/** The values that the plugin needs and that do not come along, each with how to give it. */
export function lackingValues(
  workspace: Workspace,
  content: Package,
  { settings = {}, values }: Original,
): { field: string; hint: Hint }[] {
  const plugin = { ...content.extension, workspace };
  const options = optionsOf(content)
    .filter(lacksDefault)
    .filter(({ key }) => !Object.hasOwn(settings, key) && !values.has(credentialName(key)))
    .map(({ key, sensitive }) => ({
      field: key,
      hint: sensitive
        ? giveCredential(plugin, addressesOf(content, key)[0], credentialName(key))
        : giveSetting(plugin, key),
    }));
  const variables = serversOf(content).flatMap(({ name: server, credentials }) =>
    credentials
      .filter(({ required, option }) => required && option === undefined)
      .map(({ name }) => ({ field: name, hint: giveCredential(plugin, server, name) })),
  );
  return [...options, ...variables];
}

function takingSteps(workspace: Workspace, id: string, { agent, plugin }: PluginHolder): string[] {
  const registry = registryOf({ agent });
  const shown = (path: string): string => shownPath(workspace, path);
  const [from, to] = [registry.dataFolder(plugin.key), managedData(workspace, agent, id)];
  const { file } = registry.switchOf(workspace, plugin.key);
  const replaced = holdsData(to) ? " What is there now goes to the trash." : "";
  return [
    ...(holdsData(from) ? [`Copy its data from ${shown(from)} to ${shown(to)}.${replaced}`] : []),
    `Switch ${plugin.key} off in ${shown(file)}. It stays installed in ${agentName(agent)}.`,
  ];
}

export function pluginSteps(
  workspace: Workspace,
  { link, vaulted }: Facts,
  content: Package,
  original: Original,
): string[] {
  const { extension } = content;
  const settings = Object.keys(original.settings ?? {});
  const steps = [
    `Install it as ${locationOf(extension)}, and enable it.`,
    settings.length > 0 && `Keep what you chose for ${LIST.format(settings)}.`,
    vaulted.length > 0 && `Save ${LIST.format(vaulted)} in the vault.`,
    ...pluginHolders(original).flatMap((holder) => takingSteps(workspace, extension.id, holder)),
    link.length > 0 &&
      `Link ${agentsInWords(link)}: every enabled extension is delivered there from now on.`,
    "Deliver the approved copy to every linked agent.",
  ];
  return steps.filter((step) => typeof step === "string");
}

function twiceNotes({ personal }: Workspace, original: Original): string[] {
  const projects = personal ? pluginHolders(original).flatMap(({ plugin }) => plugin.projects) : [];
  return [
    ...(original.rivals ?? []).map(
      ({ agent, plugin }) =>
        `${agentName(agent)} also has ${plugin.key}, which stays on. Switch it off there, or it may load twice.`,
    ),
    ...projects.map(
      (project) =>
        `${project} has installed it for itself. Adopt it there too, or it loads twice in that project.`,
    ),
  ];
}

export function pluginNotes(
  workspace: Workspace,
  { item, tracked, vaulted, needed, guards }: Facts,
  content: Package,
  original: Original,
): string[] {
  const { dropped, values } = original;
  const unseen = optionsOf(content)
    .filter(({ key, sensitive }) => sensitive && !values.has(credentialName(key)))
    .map(({ key }) => key);
  const notes = [
    content.extension.boundaries.length > 0 &&
      "What you leave unapproved stops working: a hook, a server, or a skill or command with active content.",
    serversOf(content).length > 0 &&
      "A server works again once you have also approved its list of tools. If it asks for a sign-in, you sign in once more, through Plugseal.",
    ...(guards.length > 0 ? item.agents.map((agent) => ADAPTERS[agent].hooks?.trustStep) : []),
    ...twiceNotes(workspace, original),
    tracked.length > 0 &&
      `Git tracks ${LIST.format(tracked)}, and no local file overrides it. Committing the change affects your team too.`,
    needed.length > 0 &&
      `Enter ${LIST.format(needed)} afterwards: nothing is taken from the environment.`,
    unseen.length > 0 &&
      `No value was found for ${LIST.format(unseen)}. One that is in the system's keychain has to be entered again.`,
    vaulted.length > 0 &&
      "The agent keeps its own copy of the secrets until you uninstall it there.",
    dropped.length > 0 && `These options are not carried over: ${dropped.join(", ")}.`,
    content.snapshot.leftOut.some(({ reason }) => reason === "dependencies") &&
      "Its installed dependencies are left out, so code that needs them will fail.",
    content.origin === undefined &&
      "Where it came from is not known, so an update will need a source from you.",
    "You can undo the adoption for as long as the original stays installed.",
  ];
  return notes.filter((note) => typeof note === "string");
}

/** What is left to do before it works as it did. */
export function nextSteps(workspace: Workspace, content: Package, original: Original): Hint[] {
  return [
    ...lackingValues(workspace, content, original).map(({ field, hint }) =>
      joinHints(`${field} has no value.`, hint),
    ),
    ...serversOf(content).map(({ name }) =>
      suggestIn(workspace, `Approve the tools of ${name}.`, "tools", content.extension, name),
    ),
  ];
}
