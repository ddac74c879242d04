import type { PluginOption } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { blank, suggestIn } from "../../../shared/hint.ts";
import type { SettingState } from "../../../shared/program.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Package } from "../formats/package.ts";
import { settingFault } from "../formats/setting-fault.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import type { Approved, Sealed } from "./approved.ts";

export function valuesOf(record: LedgerRecord | undefined): Map<string, unknown> {
  return new Map(Object.entries(record?.settings ?? {}));
}

export function statesOf({ extension }: Package, record: LedgerRecord | undefined): SettingState[] {
  const values = valuesOf(record);
  return (extension.settings ?? []).map((field) => {
    const value = values.get(field.key);
    return { ...field, value, fault: settingFault(field, value ?? field.default) };
  });
}

/** What a program is given. An update may have tightened a rule, so each value is checked again. */
export function settingsInForce(sealed: Approved<Sealed>): Record<string, unknown> {
  const states = statesOf(sealed.content, sealed.record);
  const unusable = states.find(({ fault }) => fault !== undefined);
  if (unusable !== undefined) {
    const scope = sealed.workspace.personal ? sealed.workspace : undefined;
    throw new Refusal(
      "invalid-config",
      `${sealed.id} cannot start with its setting ${unusable.key} as it is. ${unusable.fault}`,
      suggestIn(scope, "Set it.", "config set", sealed, unusable.key, blank("value")),
    ).about({ extension: refKey(sealed) });
  }
  const entries = states.map((state) => [state.key, state.value ?? state.default]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export function optionsOf({ extension }: Package): PluginOption[] {
  return extension.options ?? [];
}

/** What the user set, unless an update has since ruled it out. */
export function chosenValue(
  { content, record }: { content: Package; record: LedgerRecord | undefined },
  key: string | undefined,
): unknown {
  const field = content.extension.settings?.find((each) => each.key === key);
  const value = field && valuesOf(record).get(field.key);
  return field !== undefined && settingFault(field, value) === undefined ? value : undefined;
}
