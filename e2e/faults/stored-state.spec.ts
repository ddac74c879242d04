import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decrypt } from "../../electron/engine/state/vault/cipher.ts";
import { expect, test } from "../support/app.ts";
import { cliJson, statuses } from "../support/packages.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { saveToken } from "./changes.ts";
import { stateOf } from "./state.ts";
import { OLD_PROJECT, restoreStoredState, VAULT_KEY, workspaceKey } from "./stored-state.ts";

test.skip(process.platform === "win32", "The stored files hold POSIX paths.");

const kinds = (list: any[]) => list.map(({ kind }) => kind);

test("all that version 1 stored opens whole", async ({ sandbox, launch }) => {
  restoreStoredState(sandbox, 1);
  const json = (...args: string[]) => cliJson(sandbox, ...args);
  // The import of `old` was cut off, and its log takes it back.
  expect(await statuses(sandbox)).toEqual({ desk: "enabled", guard: "enabled", tidy: "enabled" });
  await json("verify");

  const desk = await json("review", "desk");
  expect(desk).toMatchObject({ publisherTrusted: true, boundaries: [{ approved: true }] });
  expect((await json("review", "guard")).boundaries).toMatchObject([{ approved: true }]);
  expect((await json("review", "tidy")).reviews).toMatchObject([{ trusted: true }]);
  expect((await json("list")).extensions.at(-1).previousDigest).toMatch(/^6cb80cb8/);
  expect((await json("plan")).steps).toEqual([]);
  expect((await json("trash")).trash.map(({ id }: any) => id)).toEqual(["tidy", "old"]);
  expect((await json("permissions", "check", "bash", "git diff x")).verdict).toBe("allow");
  expect((await json("permissions", "check", "bash", "rm x")).verdict).toBe("deny");

  const journal = await json("audit");
  expect(journal.unreadable).toBe(0);
  expect(kinds(journal.events)).toEqual(expect.arrayContaining(["updated", "tools-pinned"]));

  // A value is bound to its project's path, so this one opens only for the old path.
  const vault = join(sandbox.plugsealHome, "vault", `${workspaceKey(sandbox.project)}.json`);
  const [entry] = JSON.parse(readFileSync(vault, "utf8")).entries;
  expect(decrypt(VAULT_KEY, OLD_PROJECT, entry, entry.encrypted)).toBe("a-made-up-token");
  expect((await json("credentials", "list", "desk")).credentials).toMatchObject([{ set: true }]);

  saveToken(sandbox);
  expect((await json("tools", "desk", "api")).offered).toMatchObject([{ name: "count" }]);
  expect(kinds((await json("audit", "--kind", "tools-pinned")).events)).toHaveLength(1);

  const app = await launch();
  await expect(app.row("tidy")).toContainText("Enabled");
  expect(await app.electron.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe("dark");
});

test("all that version 2 stored opens whole", async ({ sandbox }) => {
  restoreStoredState(sandbox, 2);
  const json = (...args: string[]) => cliJson(sandbox, ...args);
  const outsideHome = () => stateOf(sandbox).filter((file) => /^(\.|plugseal\.lock)/.test(file));
  const stored = outsideHome();
  expect(await statuses(sandbox)).toEqual({ kit: "enabled", tidy: "enabled" });

  // Claude Code's copies hold paths, and so are made again. The project's files stay as they are.
  await json("sync");
  await json("lock");
  await json("verify");
  expect(outsideHome()).toEqual(stored);
  expect((await json("plan")).steps).toEqual([]);

  const kit = await json("review", "kit");
  const parts = Object.fromEntries(kit.boundaries.map((part: any) => [part.id, part]));
  expect(parts).toMatchObject({
    "mcp:notes": { approved: true, confinement: { access: { network: false } } },
    "mcp:desk": { approved: true },
    "hook:PreToolUse-exit": { approved: true },
    "hook:Stop-true": { approved: false },
  });
  expect(kit.reviews).toMatchObject([{ status: "withdrawn" }]);
  expect(await json("tools", "kit", "notes")).toMatchObject({ withheld: [], asks: "agent" });
  expect(await json("waiting")).toMatchObject({
    waiting: [{ reason: "sign-in", message: expect.stringContaining("wiki") }],
    leftOff: [{ name: "kit" }],
  });
  expect((await json("review", "tidy")).reviews).toMatchObject([{ trusted: true }]);
  expect((await json("list")).extensions.at(-1).previousDigest).toMatch(/^3f820686/);
  expect(await json("audit")).toMatchObject({ unreadable: 0 });

  // From its sealed tree, since the sandbox's registry has no packages.
  expect((await sandbox.cli("run", "kit", "--tool", "notes__count")).stdout).toBe("3 notes\n");

  const vault = join(sandbox.plugsealHome, "vault", `${workspaceKey(sandbox.project)}.json`);
  const values = JSON.parse(readFileSync(vault, "utf8")).entries.map((entry: any) =>
    JSON.parse(decrypt(VAULT_KEY, OLD_PROJECT, entry, entry.encrypted)!),
  );
  expect(values).toMatchObject([
    { refresh: expect.any(String) },
    { client: { client_id: "registered" } },
  ]);

  await json("trash", "recover", "old");
  expect(await statuses(sandbox)).toMatchObject({ old: "enabled" });
});

const NEEDED_BY: Record<string, string[]> = {
  "ledger.json": ["disable", "tidy"],
  "deliveries.json": ["sync"],
  "rules.json": ["permissions", "revoke", ".cortex/config.toml"],
  pins: ["tools", "desk", "api"],
  vault: ["remove", "desk", "-y"],
  "plugseal.lock.json": ["lock"],
};

function pathOf({ plugsealHome, project }: Sandbox, name: string): string {
  const own = join(plugsealHome, "workspaces", workspaceKey(project));
  const onlyFileIn = (folder: string) => join(folder, readdirSync(folder)[0]!);
  const elsewhere: Record<string, string> = {
    pins: onlyFileIn(join(own, "pins")),
    vault: onlyFileIn(join(plugsealHome, "vault")),
    "plugseal.lock.json": join(project, name),
  };
  return elsewhere[name] ?? join(own, name);
}

test("a state file that is cut short or newer is named, and nothing changes", async ({
  sandbox,
}) => {
  restoreStoredState(sandbox, 1);
  saveToken(sandbox);
  for (const [name, args] of Object.entries(NEEDED_BY)) {
    const path = pathOf(sandbox, name);
    const whole = readFileSync(path, "utf8");
    const newer = whole.replace(/"(lockfileVersion|version)": \d/, '"$1": 3');
    for (const [text, hint] of [
      [whole.slice(0, 60), /restore|add the missing/i],
      [newer, /update Plugseal/i],
    ] as const) {
      writeFileSync(path, text);
      const before = stateOf(sandbox);

      const { code, json } = await sandbox.cli(...args, "--json");

      expect.soft(code, name).toBe(1);
      expect.soft(json.error?.message, name).toContain(name);
      expect.soft(json.error?.hint, name).toMatch(hint);
      expect(stateOf(sandbox), name).toEqual(before);
    }
    writeFileSync(path, whole);
  }
  await cliJson(sandbox, "verify");
});
