import type { CommandHash } from "../../../../shared/extension.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import type { CortexManifest, ManifestCommand } from "./manifest-schema.ts";

interface ReviewedCommand {
  name: string;
  aliases: string[];
  description: string;
  usage: string | null;
  args: { name: string; required: boolean; default: string | null }[];
  hidden: boolean;
}

function reviewed(command: ManifestCommand): ReviewedCommand {
  const { name, aliases = [], description, usage = null, hidden = false } = command;
  const args = (command.args ?? []).map((argument) => ({
    name: argument.name,
    required: argument.required ?? false,
    default: argument.default ?? null,
  }));
  return { name, aliases, description, usage, args, hidden };
}

function linesOf({ name, description, usage, hidden, aliases, args }: ReviewedCommand): string[] {
  return [
    `command ${name}|${description}|${usage ?? ""}|hidden=${hidden}`,
    ...aliases.map((alias) => `  alias ${alias}`),
    ...args.map((arg) => `  arg ${arg.name}|required=${arg.required}|default=${arg.default ?? ""}`),
  ];
}

/** Cortex's own review, and its `command_hash`. */
export function commandHashOf(manifest: CortexManifest): CommandHash {
  const { id, version } = manifest.plugin;
  const commands = (manifest.commands ?? []).map(reviewed);
  const hooks = (manifest.hooks ?? []).map((hook) => hook.hook_type.replaceAll("_", "."));
  const tools = (manifest.tools ?? []).map((tool) => tool.name);
  const lines = [
    `plugin ${id} ${version}`,
    ...commands.flatMap(linesOf),
    ...hooks.map((hook) => `hook ${hook}`),
    ...tools.map((tool) => `tool ${tool}`),
  ];
  const hash = sha256(`${lines.join("\n")}\n`);
  return { hash, summary: { id, version, commands, hooks, tools, command_hash: hash } };
}
