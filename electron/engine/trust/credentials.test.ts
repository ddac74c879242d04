import { cpSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { installApproved, pluginWithFields, stubVaultKey } from "../../testing/credentials.ts";
import { startKeyring } from "../../testing/keyring.ts";
import { scratchFolder, writeFiles } from "../../testing/scratch.ts";
import { IS_POSIX } from "../../testing/systems.ts";
import { open, refusal, scratchWorkspace } from "../../testing/workspace.ts";
import { clearCredential, listCredentials, setCredential } from "../api/credentials.ts";
import { importPackage } from "../api/decisions/import.ts";
import { removeExtensions } from "../api/decisions/remove.ts";
import { recoverFromTrash } from "../api/trash.ts";
import type { Workspace } from "../base/workspace.ts";
import { journalPath } from "../state/journal/files.ts";
import { readLedger } from "../state/ledger.ts";
import { readFromKeyring, writeToKeyring } from "../state/vault/keyring.ts";
import { MAX_VALUE_BYTES } from "../state/vault/value.ts";
import { readVault, vaultFolder, vaultPath } from "../state/vault/vault-file.ts";
import { approvedExtension, approvedServer } from "./approved.ts";
import { credentialsFor } from "./credentials.ts";
import { SlotIndex } from "./find.ts";

const SECRET = "s3cret-välue\nsecond line";

async function installed() {
  const workspace = scratchWorkspace();
  await installApproved(workspace, pluginWithFields());
  return workspace;
}

const save = (workspace: Workspace, value = SECRET) =>
  setCredential(workspace, "notes", "tracker", "TOKEN", value);

async function withToken() {
  stubVaultKey();
  const workspace = await installed();
  await save(workspace);
  return workspace;
}

async function valuesOf(workspace: Workspace, server = "tracker", id = "notes") {
  const slot = new SlotIndex(workspace, readLedger(workspace)).require(id);
  return credentialsFor(approvedServer(await approvedExtension(workspace, slot), server));
}

function writeEntries(workspace: Workspace, entries: object[]) {
  const file = { version: 1, workspace: workspace.root, entries };
  writeFileSync(vaultPath(workspace), JSON.stringify(file));
}

test("a value reaches its own server only, and is listed as set without the key", async () => {
  const workspace = await withToken();
  expect(await valuesOf(workspace)).toEqual({ TOKEN: SECRET });
  expect((await refusal(valuesOf(workspace, "wiki"))).code).toBe("credential-missing");
  if (IS_POSIX) {
    expect(statSync(vaultPath(workspace)).mode & 0o077).toBe(0);
  }

  stubVaultKey("");
  const fields = await listCredentials(workspace, "plugin:NOTES");
  expect(fields.map(({ set }) => set)).toEqual([true, false, false, false]);
  await clearCredential(workspace, "notes", "tracker", "TOKEN");
  expect(readVault(workspace)).toEqual([]);
});

test("saving again replaces the value, under a new nonce", async () => {
  const workspace = await withToken();
  const [first] = readVault(workspace);
  await save(workspace);
  expect(readVault(workspace)).toEqual([{ ...first, encrypted: expect.any(String) }]);
  expect(readVault(workspace)[0]!.encrypted).not.toBe(first!.encrypted);
});

test("a value that is moved elsewhere or altered does not decrypt", async () => {
  const workspace = await withToken();
  await installApproved(workspace, pluginWithFields({ id: "other" }));
  const elsewhere = await installed();
  const entry = readVault(workspace)[0]!;
  const flipped = Buffer.from(entry.encrypted, "base64");
  flipped[14]! ^= 1;
  const cases: [Workspace, object[], string?, string?][] = [
    [elsewhere, [entry]],
    [workspace, [{ ...entry, extension: "plugin:other" }], "tracker", "other"],
    [workspace, [{ ...entry, server: "wiki" }], "wiki"],
    [workspace, [entry, { ...entry, field: "REGION" }]],
    [workspace, [{ ...entry, encrypted: flipped.toString("base64") }]],
    [workspace, [{ ...entry, encrypted: "AAAA" }]],
  ];
  for (const [place, entries, server, id] of cases) {
    writeEntries(place, entries);
    expect((await refusal(valuesOf(place, server, id))).code).toBe("state-unreadable");
  }
  await save(workspace, "entered again");
  expect(await valuesOf(workspace)).toEqual({ TOKEN: "entered again" });
});

test("another key neither reads nor adds, in any workspace, until the vault is moved away", async () => {
  const workspace = await withToken();
  const elsewhere = await installed();
  stubVaultKey();
  expect((await refusal(valuesOf(workspace))).code).toBe("vault-locked");
  const refused = await refusal(save(elsewhere));
  expect(refused.code).toBe("vault-locked");
  expect(refused.hint).toContain(vaultFolder(workspace.home));
  rmSync(vaultFolder(workspace.home), { recursive: true });
  await save(elsewhere);
  expect(await valuesOf(elsewhere)).toEqual({ TOKEN: SECRET });
});

test.each([
  ["a passphrase", "correct horse battery staple"],
  ["16 bytes", Buffer.alloc(16, 7).toString("base64")],
  ["hex", "ab".repeat(32)],
])("%s is no key, and is not repeated", async (_, key) => {
  stubVaultKey(key);
  const refused = await refusal(save(await installed()));
  expect(refused.code).toBe("invalid-key");
  expect(JSON.stringify(refused.toFailure())).not.toContain(key);
});

test("bad values and undeclared fields are refused unquoted, and the old value stays", async () => {
  const workspace = await withToken();
  const refusals = [
    await refusal(save(workspace, " \n")),
    await refusal(save(workspace, "hunter2\0")),
    await refusal(save(workspace, "hunter2\ud800")),
    await refusal(save(workspace, "hunter2".padEnd(MAX_VALUE_BYTES, "é"))),
    await refusal(setCredential(workspace, "notes", "tracker", "TOKEN=hunter2", "x")),
  ];
  expect(refusals.map(({ code }) => code).join(" ")).toBe(
    "invalid-input invalid-input invalid-input limit-exceeded not-found",
  );
  expect(JSON.stringify(refusals.map((each) => each.toFailure()))).not.toContain("hunter2");
  expect(await valuesOf(workspace)).toEqual({ TOKEN: SECRET });
});

test("a damaged vault file is reported and left alone", async () => {
  const workspace = await withToken();
  writeFileSync(vaultPath(workspace), "{");
  expect((await refusal(save(workspace))).code).toBe("state-unreadable");
  expect(readFileSync(vaultPath(workspace), "utf8")).toBe("{");
});

test("removal takes a plugin's values with no key, and recovery brings them back", async () => {
  const workspace = await withToken();
  await importPackage(workspace, await open(pluginWithFields({ id: "other" })));
  await setCredential(workspace, "other", "wiki", "TOKEN", "kept");
  stubVaultKey("");
  await removeExtensions(workspace, ["notes"]);
  const owners = () => readVault(workspace).map(({ extension }) => extension);
  expect(owners()).toEqual(["plugin:other"]);
  await recoverFromTrash(workspace, "notes");
  expect(owners()).toEqual(["plugin:other", "plugin:notes"]);
});

test("a removal that fails keeps the values", async () => {
  const workspace = await withToken();
  rmSync(journalPath(workspace.home));
  writeFiles(journalPath(workspace.home), {});
  await expect(removeExtensions(workspace, ["notes"])).rejects.toThrow();
  expect(await valuesOf(workspace)).toEqual({ TOKEN: SECRET });
});

test("an import over a folder that was deleted by hand inherits nothing", async () => {
  const workspace = await withToken();
  rmSync(join(workspace.root, ".codeagent/plugins/notes"), { recursive: true });
  await installApproved(workspace, pluginWithFields());
  expect((await refusal(valuesOf(workspace))).code).toBe("credential-missing");
});

test("a server that changed gets nothing, and its value waits for the approved bytes", async () => {
  const workspace = await withToken();
  const folder = join(workspace.root, ".codeagent/plugins/notes");
  cpSync(pluginWithFields({ command: "deno" }), folder, { recursive: true });
  expect((await refusal(valuesOf(workspace))).code).toBe("approval-required");
  cpSync(pluginWithFields(), folder, { recursive: true });
  expect(await valuesOf(workspace)).toEqual({ TOKEN: SECRET });
});

describe.skipIf(process.platform !== "linux")("on a private bus, which only Linux has", () => {
  async function freshKeyring() {
    const keyring = await startKeyring(scratchFolder());
    onTestFinished(keyring.stop);
    vi.stubEnv("DBUS_SESSION_BUS_ADDRESS", keyring.env.DBUS_SESSION_BUS_ADDRESS);
  }

  test("with no keyring nothing is saved, and the refusal says what to do", async () => {
    const workspace = await installed();
    expect((await refusal(save(workspace))).toFailure()).toEqual({
      code: "no-keyring",
      message: expect.stringContaining("TOKEN was not saved"),
      hint: expect.stringContaining("PLUGSEAL_VAULT_KEY"),
    });
    expect(existsSync(vaultFolder(workspace.home))).toBe(false);
  });

  test("racing first saves agree on one key", async () => {
    await freshKeyring();
    const workspaces = [await installed(), await installed(), await installed()];
    await Promise.all(workspaces.map((workspace) => save(workspace, workspace.root)));
    for (const workspace of workspaces) {
      expect(await valuesOf(workspace)).toEqual({ TOKEN: workspace.root });
    }
  });

  test("a key that is lost or spoilt is not replaced while a value needs it", async () => {
    await freshKeyring();
    const [workspace, elsewhere] = [await installed(), await installed()];
    await save(workspace);
    await freshKeyring();
    expect((await refusal(valuesOf(workspace))).message).toContain("not in the system keyring");
    expect((await refusal(save(elsewhere))).code).toBe("vault-locked");
    expect(await readFromKeyring(workspace.home)).toBeUndefined();

    await writeToKeyring(workspace.home, "spoilt");
    expect((await refusal(save(elsewhere))).code).toBe("vault-locked");
    expect(await readFromKeyring(workspace.home)).toBe("spoilt");
  });
});
