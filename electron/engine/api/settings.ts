import { giveCredential } from "../../../shared/common-hints.ts";
import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import type { SettingField, SettingState } from "../../../shared/program.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import { credentialName } from "../formats/options.ts";
import type { Package } from "../formats/package.ts";
import { settingFault } from "../formats/setting-fault.ts";
import { ledgerKey, readLedger } from "../state/ledger.ts";
import { openInstalled } from "../state/workspace/installed.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { addressesOf } from "../trust/credentials.ts";
import { SlotIndex } from "../trust/find.ts";
import { statesOf, valuesOf } from "../trust/settings.ts";
import { transact } from "./transact.ts";

const MAX_VALUE_LENGTH = 16_384;

export async function listSettings(workspace: Workspace, name: string): Promise<SettingState[]> {
  const slot = new SlotIndex(workspace, readLedger(workspace)).require(name);
  return statesOf(await openInstalled(workspace, slot), slot.record);
}

function requireField(
  workspace: Workspace,
  slot: Slot,
  content: Package,
  key: string,
): SettingField {
  const { extension } = content;
  if (extension.options?.some((option) => option.key === key && option.sensitive)) {
    const [server] = addressesOf(content, key);
    throw new Refusal(
      "invalid-input",
      `${key} is sensitive, so it is kept in the vault, and is never an argument. Nothing was saved.`,
      giveCredential({ ...slot, workspace }, server, credentialName(key)),
    );
  }
  const field = extension.settings?.find((each) => each.key === key);
  if (field === undefined) {
    const hint = suggest("See its settings.", "config", slot);
    throw new Refusal("not-found", `${slot.id} has no setting named ${key}.`, hint);
  }
  return field;
}

/** Text that is not JSON stays text, which the check of its type then refuses. */
function parseTyped({ type }: SettingField, text: string): unknown {
  try {
    return type === "string" ? text : JSON.parse(type === "boolean" ? text.toLowerCase() : text);
  } catch {
    return text;
  }
}

function checkedValue(field: SettingField, text: string): unknown {
  const hint = "Give another value. The setting was left as it is.";
  if (text.length > MAX_VALUE_LENGTH) {
    const message = `A setting holds at most ${MAX_VALUE_LENGTH} characters.`;
    throw new Refusal("limit-exceeded", message, hint);
  }
  const value = parseTyped(field, text);
  const fault = settingFault(field, value);
  if (fault !== undefined) {
    throw new Refusal("invalid-input", `${field.key} cannot have that value. ${fault}`, hint);
  }
  return value;
}

/** `text` is the value as a person types it. Without one, the setting returns to its default. */
export async function changeSetting(
  workspace: Workspace,
  name: string,
  key: string,
  text: string | undefined,
): Promise<SettingState[]> {
  return transact(workspace, async ({ ledger, journal }) => {
    const slot = new SlotIndex(workspace, ledger).require(name);
    const opened = await openInstalled(workspace, slot);
    const field = requireField(workspace, slot, opened, key);
    const values = valuesOf(slot.record);
    if (text === undefined) {
      values.delete(key);
    } else {
      values.set(key, checkedValue(field, text));
    }
    const { kind, id, location } = slot;
    const known = slot.record ?? { kind, id, location, enabled: false, boundaries: [] };
    const record = { ...known, settings: Object.fromEntries(values) };
    ledger.records.set(ledgerKey(slot), record);
    journal.push({ kind: "setting-changed", detail: { extension: refKey(slot), field: key } });
    return statesOf(opened, record);
  });
}
