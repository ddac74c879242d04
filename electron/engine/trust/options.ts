import { giveCredential, giveSetting } from "../../../shared/common-hints.ts";
import type { PluginOption } from "../../../shared/extension.ts";
import type { Hint } from "../../../shared/hint.ts";
import { type HookContribution, runsCommand } from "../../../shared/hook.ts";
import { credentialName, lacksDefault } from "../formats/options.ts";
import { settingFault } from "../formats/setting-fault.ts";
import { readVault } from "../state/vault/vault-file.ts";
import type { VaultEntry } from "../state/vault/vault-schema.ts";
import type { Approved, Sealed } from "./approved.ts";
import { addressesOf, decryptAll, savedFor } from "./credentials.ts";
import { chosenValue, optionsOf, valuesOf } from "./settings.ts";

const REFERENCE = /\$\{user_config\.([^{}]+)\}/g;

/** A plain option is in the vault too, where it was entered as a server's credential. */
function savedOptions(sealed: Sealed): Map<PluginOption, VaultEntry> {
  const unset = optionsOf(sealed.content).filter(
    ({ key }) => chosenValue(sealed, key) === undefined,
  );
  const vault = unset.length > 0 ? readVault(sealed.workspace) : [];
  return new Map(
    unset.flatMap((option) => {
      const [server] = addressesOf(sealed.content, option.key);
      const entry = savedFor(vault, sealed, server).get(credentialName(option.key));
      return entry === undefined ? [] : [[option, entry]];
    }),
  );
}

/** The value in force, unless it is one for the vault. */
export function plainValue(sealed: Sealed, option: PluginOption): unknown {
  return option.sensitive ? undefined : (chosenValue(sealed, option.key) ?? option.default);
}

function fill(
  sealed: Sealed,
  text: string,
  forSecret: (key: string) => string | undefined,
): string {
  return text.replace(REFERENCE, (written, key: string) => {
    const option = optionsOf(sealed.content).find((each) => each.key === key);
    const value = option?.sensitive ? forSecret(key) : option && plainValue(sealed, option);
    return String(value ?? written);
  });
}

/** Fills in `${user_config.x}` as Claude Code does in a skill, which is never with a secret. */
export function fillOptions(sealed: Sealed, text: string): string {
  return fill(sealed, text, (key) => `[sensitive option '${key}' not available in skill content]`);
}

/** Only a list of arguments is filled in, since a shell would read a value as code. */
export function withOptions<Hook extends HookContribution>(sealed: Sealed, hook: Hook): Hook {
  if (!runsCommand(hook) || hook.args === undefined) {
    return hook;
  }
  const filled = (word: string): string => fill(sealed, word, () => undefined);
  return { ...hook, command: filled(hook.command), args: hook.args.map(filled) };
}

function variableOf({ key }: PluginOption): string {
  return `CLAUDE_PLUGIN_OPTION_${credentialName(key).toUpperCase()}`;
}

function variablesOf(
  sealed: Sealed,
  valueFor: (option: PluginOption) => unknown,
): Record<string, string> {
  const variables = optionsOf(sealed.content).flatMap((option) => {
    const value = valueFor(option);
    return value === undefined ? [] : [[variableOf(option), String(value)]];
  });
  return Object.fromEntries(variables);
}

/** Those of `CLAUDE_PLUGIN_OPTION_*` that may be written into a file. */
export function plainEnvironment(sealed: Sealed): Record<string, string> {
  return variablesOf(sealed, (option) => plainValue(sealed, option));
}

/** All of them, secrets included. The key is fetched only when one is saved. */
export async function optionEnvironment(sealed: Approved<Sealed>): Promise<Record<string, string>> {
  const saved = savedOptions(sealed);
  const secrets = await decryptAll(sealed, [...saved.values()]);
  return variablesOf(sealed, (option) =>
    saved.has(option)
      ? secrets[credentialName(option.key)]
      : (plainValue(sealed, option) ?? option.default),
  );
}

/** The values of the sensitive options in a hook's environment. */
export function secretsIn(sealed: Sealed, env: Record<string, string | undefined>): string[] {
  return optionsOf(sealed.content).flatMap((option) =>
    option.sensitive ? (env[variableOf(option)] ?? []) : [],
  );
}

/** The options that the plugin needs a value for, or whose value an update no longer takes. */
export function unmetOptions(sealed: Sealed): { option: PluginOption; why: string; hint: Hint }[] {
  const saved = savedOptions(sealed);
  return optionsOf(sealed.content).flatMap((option) => {
    const { key, sensitive } = option;
    const value = sensitive ? undefined : valuesOf(sealed.record).get(key);
    const isMissing = lacksDefault(option) && !saved.has(option);
    const missing = isMissing ? "It is required, and has no value." : undefined;
    const why = value === undefined ? missing : settingFault(option, value);
    const [server] = addressesOf(sealed.content, key);
    const hint = sensitive
      ? giveCredential(sealed, server, credentialName(key))
      : giveSetting(sealed, key);
    return why === undefined ? [] : [{ option, why, hint }];
  });
}
