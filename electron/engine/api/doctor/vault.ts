import { blank, suggest } from "../../../../shared/hint.ts";
import { count } from "../../../../shared/wording.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { decrypt } from "../../state/vault/cipher.ts";
import { assertOpens, findKey, type VaultKey } from "../../state/vault/key.ts";
import { readAllVaults, readVault } from "../../state/vault/vault-file.ts";
import type { Check } from "./check.ts";

const id = "vault";

function checkValues(workspace: Workspace, key: VaultKey): Check {
  const entries = readVault(workspace);
  const damaged = entries
    .filter(
      (entry) => decrypt(key.bytes, workspace.firstRoot, entry, entry.encrypted) === undefined,
    )
    .map(({ extension, server, field }) => `${extension} ${server} ${field}`);
  if (damaged.length > 0) {
    const message = `The key is right, but these values are damaged: ${damaged.join(", ")}.`;
    const blanks = ["id", "server", "field"].map(blank);
    const hint = suggest("Enter each again.", "credentials set", ...blanks);
    return { id, status: "failed", message, hint };
  }
  const saved = count(entries.length, "saved value");
  return { id, status: "ok", message: `The vault's key is in ${key.source}, with ${saved} here.` };
}

export async function checkVault(workspace: Workspace): Promise<Check[]> {
  const everywhere = readAllVaults(workspace.home);
  let key: VaultKey | undefined;
  try {
    key = await findKey(workspace.home);
  } catch (error) {
    const { code, message, hint } = expectedFailure(error);
    // Plugseal works without a keyring until there is something to keep.
    const isHarmless = code === "no-keyring" && everywhere.length === 0;
    return [{ id, status: isHarmless ? "warning" : "failed", message, hint }];
  }
  assertOpens(workspace.home, key, everywhere);
  if (key === undefined) {
    const message = "The system keyring answers. The vault's key is made with the first value.";
    return [{ id, status: "ok", message }];
  }
  return [checkValues(workspace, key)];
}
