import { existsSync, readdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { type CodeAccess, DEFAULT_ACCESS, FULL_ACCESS } from "../../../../shared/access.ts";
import { hintText } from "../../../../shared/hint.ts";
import { fakes, loopback } from "../../../testing/closed/targets.ts";
import { scratchFolder } from "../../../testing/scratch.ts";
import { approveFolder, connect } from "../../../testing/servers/connect.ts";
import { serverPlugin } from "../../../testing/servers/plugins.ts";
import { refusal } from "../../../testing/workspace.ts";
import { approveBoundary } from "../../api/decisions/approve.ts";
import { checkConfinement, checkServerAccess } from "../../api/doctor/confinement.ts";
import { readLedger } from "../../state/ledger.ts";
import { approvedExtension, approvedServer, type Server } from "../../trust/approved.ts";
import { dropStaleBoundaries } from "../../trust/boundaries.ts";
import { SlotIndex } from "../../trust/find.ts";
import { boundariesOf } from "../../trust/review.ts";
import { confine } from "../confinement/confine.ts";
import { scopeOf } from "./confinement.ts";

const PROBE = readFileSync(join(import.meta.dirname, "../../../testing/servers/probe.cjs"));

function approveProbe(env: Record<string, string> = {}) {
  const main = { command: "node", args: ["probe.cjs"], env };
  return approveFolder(serverPlugin({ main }, { "probe.cjs": PROBE }));
}

async function withAccess({ sealed, hash }: Server, access?: Partial<CodeAccess>) {
  const { workspace } = sealed;
  const chosen = access && { ...DEFAULT_ACCESS, ...access };
  await approveBoundary(workspace, "kit", { id: "mcp:main", hash, access: chosen });
  const slot = new SlotIndex(workspace, readLedger(workspace)).require("kit");
  return approvedServer(await approvedExtension(workspace, slot), "main");
}

/** Gives a function that answers with those of the targets at which the server succeeded. */
async function probing(server: Parameters<typeof connect>[0], options = {}) {
  const connection = await connect(server, options);
  return async <Target>(what: string, ...targets: Target[]) => {
    const reached: Target[] = [];
    for (const target of targets) {
      const { isError, content } = await connection.call("attempt", { what, target });
      if (!isError && (content[0] as { text: string }).text !== "") {
        reached.push(target);
      }
    }
    return reached;
  };
}

describe.runIf(process.platform === "linux")("a confined server", () => {
  test("leaves no litter, misses a later login, and reads it once unconfined", async () => {
    const server = await approveProbe();
    const { root } = server.sealed.workspace;
    fakes(homedir(), ".claude.json");
    const before = readdirSync(root);
    const confined = await probing(server);
    expect(readdirSync(root)).toEqual(before);
    // Agents replace their files, and a login can come after the start.
    renameSync(fakes(homedir(), "next")[0]!, join(homedir(), ".claude.json"));
    const late = [join(homedir(), ".claude.json"), ...fakes(homedir(), ".azure/token")];
    expect(await confined("read", ...late)).toEqual([]);

    const unconfined = await probing(await withAccess(server, FULL_ACCESS));
    expect(await unconfined("read", ...late)).toEqual(late);
  });

  test("that writes in its sealed copy is told so, and not to widen its access", async () => {
    const server = await approveProbe();
    const connection = await connect(server);
    for (const target of ["out.txt", join(server.sealed.folder, "out.txt")]) {
      const said = JSON.stringify(await connection.call("attempt", { what: "write", target }));
      expect(said).toMatch(/sealed copy, which is read-only.*full path in the project/);
      expect(said).not.toContain("--allow-write");
    }
  });

  test("works in the project, its data, its own caches and the network", async () => {
    const server = await approveProbe();
    const { root, stateFolder } = server.sealed.workspace;
    const [, address] = await loopback();
    const readable = fakes(
      homedir(),
      "documents/notes.txt .nvm/node .cache/ms-playwright/chromium-1/chrome",
    );
    const kept = [join(root, "new/file.txt"), join(stateFolder, "data/kit/db")];
    const own = [
      join(homedir(), ".cache/tool/x"),
      join(homedir(), ".config/git/config"),
      join(scratchFolder(), "x"),
    ];

    const confined = await probing(server);
    expect(await confined("read", ...readable)).toEqual(readable);
    expect(await confined("write", ...kept, ...own)).toEqual([...kept, ...own]);
    expect([...kept, ...own].filter(existsSync)).toEqual(kept);
    expect(await confined("connect", address)).toEqual([address]);
    expect(await confined("listen", `${own[2]}.sock`)).toHaveLength(1);

    const offline = await probing(await withAccess(server, { network: false }));
    expect(await offline("connect", address)).toEqual([]);
    expect(await offline("read", ...own)).toEqual(own.slice(0, 2));
  });

  test("is widened by exactly the paths that were approved", async () => {
    const [credentials, key, db] = fakes(homedir(), ".aws/credentials .ssh/key .notes/db") as [
      string,
      string,
      string,
    ];
    const first = await approveProbe();
    const { root } = first.sealed.workspace;
    const [head, swapped] = fakes(root, ".git/HEAD out") as [string, string];
    const server = await withAccess(first, {
      read: ["~/.aws"],
      write: ["~/.notes", join(root, ".git"), swapped],
    });
    renameSync(swapped, `${swapped}.old`);
    symlinkSync(key, swapped);
    const confined = await probing(server);
    expect(await confined("read", credentials, key, swapped)).toEqual([credentials]);
    expect(await confined("write", credentials, db, head)).toEqual([db, head]);
  });

  test("adds configuration only once a path that is not there yet is opened", async () => {
    const server = await approveProbe();
    const paths = [".envrc", ".mcp.json"].map((name) => join(server.sealed.workspace.root, name));
    const confined = await probing(await withAccess(server, { write: paths.slice(1) }));
    expect(await confined("write", ...paths)).toEqual(paths.slice(1));
  });

  test("does not get the home folder by being started there", async () => {
    const server = await approveProbe();
    const caller = { ...server.sealed.workspace, root: homedir() };
    const [key, notes] = fakes(homedir(), ".unheard-of/token notes.txt") as [string, string];
    const confined = await probing(server, { caller });
    expect(await confined("read", key, notes)).toEqual([notes]);
    expect(await confined("write", notes, join(homedir(), ".zshrc"))).toEqual([]);
  });

  test("does not get an agent's folder by being started there, nor what its own link names", async () => {
    const other = fakes(scratchFolder(), "token")[0]!;
    const server = await approveProbe({ FILE: join(homedir(), "link") });
    symlinkSync(other, join(homedir(), "link"));
    const [login] = fakes(homedir(), ".codex/auth.json");
    const caller = { ...server.sealed.workspace, root: join(homedir(), ".codex") };
    expect(await (await probing(server, { caller }))("read", login, other)).toEqual([]);
  });

  test("gives its variables neither to the confining program nor to an argument list", async () => {
    const server = await approveProbe();
    const scope = scopeOf(server, server.sealed.workspace.root)!;
    const given = { command: "sh", args: [], cwd: "/", env: { LD_PRELOAD: "hunter2" } };
    const { args, env } = confine(given, scope);
    expect(JSON.stringify([args, env])).not.toContain("hunter2");
    expect(() => confine({ ...given, env: { A: "x\0--share-net" } }, scope)).toThrow("null byte");
  });

  test("that fails is told the likely cause and the step", async () => {
    const NEEDS = join(homedir(), "state.json");
    const { hint } = await refusal(connect(await approveProbe({ NEEDS })));
    expect(hintText(hint)).toMatch(
      /confined.*plugseal approve plugin:kit mcp:main --allow-write <path>$/,
    );
  });

  test("whose tool fails at a closed path says so, and only then", async () => {
    const connection = await connect(await approveProbe());
    const said = async (what: string, target: unknown) =>
      JSON.stringify((await connection.call("attempt", { what, target })).content.slice(1));
    const [key] = fakes(homedir(), ".notes/db");
    expect(await said("read", key)).toContain("--allow-read <path>");
    expect(await said("write", join(homedir(), "new"))).toContain("--allow-write <path>");
    expect(await said("read", join(homedir(), "absent"))).toBe("[]");
  });

  test("with named hosts is told which host was refused, for that call only", async () => {
    const server = await withAccess(await approveProbe(), { hosts: ["API.example.test."] });
    expect(server.access).toMatchObject({ network: false, hosts: ["api.example.test"] });
    const connection = await connect(server);
    const said = async (what: string, target: unknown) =>
      JSON.stringify((await connection.call("attempt", { what, target })).content.slice(1));
    expect(await said("fetch", "https://other.test")).toMatch(
      /may not reach other\.test:443.*mcp:main --allow-host <host>/,
    );
    expect(await said("read", join(homedir(), "absent"))).toBe("[]");
  });

  test("keeps its access when approved again, and offers it to the next version", async () => {
    const narrowed = await withAccess(await approveProbe(), { network: false });
    const { access, sealed } = await withAccess(narrowed);
    expect(access).toEqual({ ...DEFAULT_ACCESS, network: false });
    const { record, content } = sealed;
    record.boundaries[0]!.hash = "0".repeat(64);
    dropStaleBoundaries(record, content, undefined);
    expect(boundariesOf(content, record)).toMatchObject([
      { approved: false, confinement: { access } },
    ]);
  });

  test.each([
    ["~/absent", "not-found"],
    ["relative", "not-found"],
    ["", "not-found"],
    ["~/.plugseal/workspaces", "denied"],
    ["/", "denied"],
  ])("cannot be given %j", async (path, code) => {
    expect((await refusal(withAccess(await approveProbe(), { write: [path] }))).code).toBe(code);
  });

  test("never starts where the system cannot confine, and a new review says so", async () => {
    const server = await approveProbe();
    vi.spyOn(process, "platform", "get").mockReturnValue("freebsd");
    expect((await refusal(connect(server))).message).toContain("approved as confined");
    expect(checkConfinement()).toMatchObject([{ status: "warning" }]);
    expect(checkServerAccess(server)).toMatchObject([{ status: "failed" }]);
    expect((await withAccess(server)).access).toEqual(DEFAULT_ACCESS);
    expect((await refusal(withAccess(server, { network: false }))).code).toBe("denied");
    expect(boundariesOf(server.sealed.content, undefined)[0]?.confinement).toMatchObject({
      access: FULL_ACCESS,
      obstacle: expect.stringContaining("only on macOS"),
    });
  });

  test("is not made of an approval that has no access, as in version 1", async () => {
    const server = { ...(await approveProbe()), access: undefined };
    const [key] = fakes(homedir(), ".ssh/key");
    expect(await (await probing(server))("read", key)).toEqual([key]);
    expect(hintText(checkServerAccess(server)[0]!.hint!)).toContain("mcp:main --confined");
  });
});
