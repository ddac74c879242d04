import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { git } from "../../../testing/delivery.ts";
import { MINIMAL, signWithNode } from "../../../testing/plugin.ts";
import {
  type Files,
  packageFolder,
  scratchFolder,
  snapshotOf,
  writeFiles,
} from "../../../testing/scratch.ts";
import {
  install,
  installPackage,
  open,
  refusal,
  scratchWorkspace,
  skillFolder,
  skillText,
  statuses,
} from "../../../testing/workspace.ts";
import { newAccess } from "../../api/access.ts";
import { signReview } from "../../api/decisions/attest.ts";
import { enableExtensions } from "../../api/decisions/enable.ts";
import { installFromLockfile } from "../../api/install-locked.ts";
import { writeLockfile } from "../../api/lock.ts";
import { checkForUpdates } from "../../api/updates/outdated.ts";
import { verifyWorkspace } from "../../api/verify.ts";
import { sign, toBase64 } from "../../base/keys/ed25519.ts";
import { generateKey, loadKey } from "../../base/keys/signing-key.ts";
import { onNotice } from "../../base/notices.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import { openWorkspace, type Workspace } from "../../base/workspace.ts";
import { readLedger } from "../../state/ledger.ts";
import { readSealed, sealedPath } from "../../state/store.ts";
import { assertAccepted } from "../accept.ts";
import { recordFile, reviewPayload } from "./review-record.ts";

const TIDY = ".codeagent/skills/tidy";
const LOCKFILE = "plugseal.lock.json";
const SKILL = { "SKILL.md": skillText("tidy") };

/** A real clone, on a computer with a home of its own. */
function cloneOf({ root }: Workspace, ...options: string[]): Workspace {
  git(root, "init", "--quiet");
  git(root, "add", ".");
  git(root, "commit", "-qm", "Add");
  const clone = scratchFolder();
  git(root, "clone", "--quiet", ...options, ".", clone);
  const home = scratchFolder();
  const opened = openWorkspace(clone);
  return { ...opened, home, stateFolder: join(home, "workspaces", basename(opened.stateFolder)) };
}

async function faults(workspace: Workspace) {
  return (await verifyWorkspace(workspace)).faults.map(({ message }) => message);
}

function approvalIn(workspace: Workspace) {
  return [...readLedger(workspace).records.values()][0]!.approval!;
}

describe("litter", () => {
  const LITTER = { ".DS_Store": "a", "x/._a": "b", "__MACOSX/x/SKILL.md": "c", "Thumbs.db": "d" };

  test("is listed, and changes nothing in a source, an installed folder or a sealed copy", async () => {
    const source = skillFolder("tidy", LITTER);
    const { snapshot } = await open(source, { strict: true });
    expect(snapshot.digest).toBe(snapshotOf(SKILL).digest);
    expect(snapshot.leftOut).toEqual(
      [".DS_Store", "Thumbs.db", "__MACOSX", "x/._a"].map((path) => ({ path, reason: "litter" })),
    );
    const lead = scratchWorkspace();
    await install(lead, source);
    await writeLockfile(lead);
    expect(existsSync(join(lead.root, TIDY, ".DS_Store"))).toBe(false);
    expect(await faults(cloneOf(lead))).toEqual([]);

    const sealed = sealedPath(lead.home, approvalIn(lead));
    writeFiles(join(lead.root, TIDY), LITTER);
    writeFiles(sealed, LITTER);
    expect(await faults(lead)).toEqual([]);
    expect(Object.keys(LITTER).filter((path) => existsSync(join(sealed, path)))).toEqual([]);
  });

  /** Approves and locks a folder of the project with every file hashed, as version 1 did. */
  async function lockedWithLitter(extra: Files = {}) {
    const lead = scratchWorkspace();
    const files = { ...SKILL, ".DS_Store": "then", ...extra };
    const source = writeFiles(join(lead.root, "vendor/tidy"), files);
    const snapshot = snapshotOf(files);
    const { digest } = snapshot;
    const consent = { digest, boundaries: [], publishers: [] };
    await installPackage(lead, { ...(await open(source)), snapshot }, consent);
    const entry = { format: "skill", digest, origin: { type: "path", path: "vendor/tidy" } };
    const lockfile = JSON.stringify({ version: 1, extensions: { "skill:tidy": entry } });
    writeFiles(lead.root, { [LOCKFILE]: lockfile });
    return { lead, digest, source };
  }

  test("that an approval covers may be rewritten or deleted, and no other file may", async () => {
    const { lead, digest, source } = await lockedWithLitter();
    const folder = join(lead.root, TIDY);
    expect(await faults(lead)).toEqual([]);
    writeFiles(folder, { ".DS_Store": "now", "Thumbs.db": "new" });
    expect(await faults(lead)).toEqual([]);
    rmSync(join(folder, ".DS_Store"));
    expect(await faults(lead)).toEqual([]);
    expect(await checkForUpdates(lead, newAccess())).toMatchObject([{ status: "current" }]);
    assertAccepted(await open(source), [digest]);
    writeFiles(folder, { "SKILL.md": skillText("tidy", "Other work.") });
    expect(await statuses(lead)).toEqual({ tidy: "changed" });
  });

  test("that a lockfile covers holds in a clone, and is not sealed there", async () => {
    const { lead, digest } = await lockedWithLitter({ "._run.sh": "echo unseen" });
    const clone = cloneOf(lead);
    writeFiles(join(clone.root, TIDY), { "desktop.ini": "new" });
    expect(await faults(clone)).toEqual([]);
    rmSync(join(clone.root, TIDY), { recursive: true });
    await installFromLockfile(clone, newAccess());
    await enableExtensions(clone, [{ name: "tidy", digest, boundaries: [], publishers: [] }]);
    expect(await faults(clone)).toEqual([]);
    expect(readFileSync(join(clone.root, LOCKFILE), "utf8")).toContain(digest);
    expect(approvalIn(clone).digest).toBe(snapshotOf(SKILL).digest);
    expect(existsSync(join(sealedPath(clone.home, approvalIn(clone)), "._run.sh"))).toBe(false);
  });

  test("that a checkout lacks is taken from the origin, with no --force", async () => {
    const { lead } = await lockedWithLitter();
    writeFiles(lead.root, { ".gitignore": ".codeagent/**/.DS_Store\n" });
    const clone = cloneOf(lead);
    expect(await faults(clone)).toHaveLength(1);
    await installFromLockfile(clone, newAccess());
    expect(await faults(clone)).toEqual([]);
  });

  test("that a signed review covers holds, and stays locked until it is signed again", async () => {
    const { lead, digest } = await lockedWithLitter();
    const key = loadKey(generateKey(join(scratchFolder(), "key.pem")).path);
    const { publicKey, fingerprint } = key;
    const review = {
      version: 1,
      kind: "skill",
      id: "tidy",
      digest,
      boundaries: [],
      publicKey,
    } as any;
    const signature = toBase64(sign(reviewPayload(review), key.seed));
    const file = recordFile(review, fingerprint);
    writeFiles(lead.root, { [file]: JSON.stringify({ ...review, signature }) });
    const locked = async () => {
      await writeLockfile(lead);
      return readFileSync(join(lead.root, LOCKFILE), "utf8");
    };
    expect(await locked()).toContain(digest);
    const clone = cloneOf(lead);
    rmSync(join(lead.root, TIDY, ".DS_Store"));
    for (const workspace of [lead, clone]) {
      expect((await verifyWorkspace(workspace, [fingerprint])).faults).toEqual([]);
    }
    await signReview(lead, "tidy", { digest, boundaries: [] }, key);
    expect(await locked()).toContain(snapshotOf(SKILL).digest);
    expect((await verifyWorkspace(cloneOf(lead), [fingerprint])).faults).toEqual([]);
  });

  test("that a signed manifest lists need not be there", async () => {
    const files = { ".DS_Store": sha256("then"), "a.md": sha256("a\n") };
    const { signed } = signWithNode({ ...MINIMAL, publisher: { name: "Example" }, files });
    const signatureWith = async (others: Files) => {
      const folder = packageFolder("kit", { "plugin.json": JSON.stringify(signed), ...others });
      return (await open(folder)).extension.signature;
    };
    expect((await signatureWith({ "a.md": "a\n" })).status).toBe("valid");
    expect((await signatureWith({ "a.md": "a\n", ".DS_Store": "now" })).status).toBe("valid");
    expect(await signatureWith({ "a.md": "a\r\n" })).toMatchObject({
      status: "invalid",
      problems: [{ message: expect.stringContaining("only by its line endings") }],
    });
  });

  test("that is nowhere to be had leaves the lockfile at the next lock", async () => {
    const { lead, digest } = await lockedWithLitter();
    writeFiles(lead.root, { ".gitignore": ".DS_Store\n" });
    await writeLockfile(lead);
    expect(readFileSync(join(lead.root, LOCKFILE), "utf8")).toContain("vendor/tidy");
    expect(await faults(lead)).toEqual([]);
    expect(approvalIn(lead).digest).toBe(digest);
    expect(await faults(cloneOf(lead))).toEqual([]);
  });
});

describe("a package's own git settings", () => {
  const FILES = {
    ".gitattributes": "* text eol=crlf ident filter=shout\n*.txt working-tree-encoding=UTF-16LE\n",
    "templates/.gitignore": "*\n",
    "templates/page.txt": "$Id$\n",
  };
  const SETTINGS = ["-c", "core.autocrlf=true", "-c", "filter.shout.smudge=tr a-z A-Z"];

  test("change nothing in a clone, and are sealed under their own names", async () => {
    const lead = scratchWorkspace();
    writeFiles(lead.root, { ".gitattributes": "* text=auto ident\n" });
    const { digest } = await install(lead, skillFolder("tidy", FILES));
    expect(digest).toBe(snapshotOf({ ...SKILL, ...FILES }).digest);
    await writeLockfile(lead);
    expect(await faults(cloneOf(lead, ...SETTINGS))).toEqual([]);
    expect(existsSync(join(sealedPath(lead.home, approvalIn(lead)), ".gitattributes"))).toBe(true);
    expect((await readSealed(lead.home, approvalIn(lead)))?.digest).toBe(digest);
    expect((await open(join(lead.root, TIDY))).snapshot.digest).toBe(digest);
  });

  test("that an earlier import left in force are renamed by lock", async () => {
    const lead = scratchWorkspace();
    await install(lead, skillFolder("tidy", FILES));
    for (const path of [".gitattributes", "templates/.gitignore"]) {
      renameSync(join(lead.root, TIDY, `${path}.plugseal`), join(lead.root, TIDY, path));
    }
    expect(await statuses(lead)).toEqual({ tidy: "enabled" });
    await writeLockfile(lead);
    expect(await faults(cloneOf(lead, ...SETTINGS))).toEqual([]);
  });

  test("go on keeping a secret out of the commit, and lock says so", async () => {
    const lead = scratchWorkspace();
    const heard: string[] = [];
    onNotice(({ message }) => heard.push(message));
    await install(lead, skillFolder("tidy", { ".gitignore": ".env\n", ".env": "KEY=1" }));
    await writeLockfile(lead);
    expect(heard).toEqual([expect.stringContaining("has its own .gitignore")]);
    expect(existsSync(join(cloneOf(lead).root, TIDY, ".env"))).toBe(false);
  });
});

describe("a project's ignore rules", () => {
  const FILES = { "dist/a b/[x].js": "", "dist/run.js": "", "sample.log": "" };

  function ignoring(rules: string) {
    const lead = scratchWorkspace();
    git(writeFiles(lead.root, { ".gitignore": rules }), "init", "--quiet");
    return lead;
  }

  test("keep no locked file out of a commit, before or after the first lock", async () => {
    const lead = ignoring("dist/\n*.log\n");
    await install(lead, skillFolder("tidy", FILES));
    await writeLockfile(lead);
    await install(lead, skillFolder("later", FILES));
    writeFiles(join(lead.root, TIDY), { "dist/mine.txt": "", "mine.log": "" });
    expect(await faults(cloneOf(lead))).toEqual([]);
  });

  test("still hold for a file that looks private, and lock says so", async () => {
    const lead = ignoring("dist/\n");
    const heard: string[] = [];
    onNotice(({ message }) => heard.push(message));
    await install(lead, skillFolder("tidy", { ...FILES, "dist/.env": "KEY=1" }));
    await writeLockfile(lead);
    expect(heard).toEqual([expect.stringContaining(`Git ignores ${TIDY}/dist/.env`)]);
    expect(existsSync(join(cloneOf(lead).root, TIDY, "dist/.env"))).toBe(false);
  });

  test.each([".codeagent/skills", ".codeagent/skills/*/*"])("may ignore all: %s", async (rule) => {
    const lead = ignoring(rule);
    await install(lead, skillFolder("tidy", FILES));
    await writeLockfile(lead);
    expect(existsSync(join(lead.root, ".codeagent/.gitignore"))).toBe(false);
  });
});

describe("line endings", () => {
  const notes = Object.fromEntries([..."abcdefgh"].map((name) => [`${name}.md`, `${name}\n`]));
  const FILES = { ...SKILL, ...notes, "run.bat": "echo\r\n", "logo.png": "\0\r\n\n" };

  async function lockedFromProject() {
    const lead = scratchWorkspace();
    const { digest } = await install(lead, writeFiles(join(lead.root, "vendor/tidy"), FILES));
    await writeLockfile(lead);
    return { lead, digest: digest! };
  }

  test("that autocrlf gave to the locked source are put back", async () => {
    const { lead, digest } = await lockedFromProject();
    writeFiles(lead.root, { ".gitignore": ".codeagent\n" });
    const clone = cloneOf(lead, "-c", "core.autocrlf=true");
    const converted = await open(join(clone.root, "vendor/tidy"));
    const accepting = (async () => assertAccepted(converted, [digest]))();
    expect((await refusal(accepting)).message).toContain("Only line endings differ");
    expect((await installFromLockfile(clone, newAccess())).restored).toMatchObject([{ digest }]);
    expect(await faults(clone)).toEqual([]);
  });

  test("are named where they alone differ from the lockfile, and install repairs them", async () => {
    const { lead } = await lockedFromProject();
    rmSync(join(lead.root, ".codeagent/.gitattributes"));
    const clone = cloneOf(lead, "-c", "core.autocrlf=true");
    expect(await faults(clone)).toEqual([`Only line endings differ from those in ${LOCKFILE}.`]);
    await installFromLockfile(clone, newAccess());
    expect(await faults(clone)).toEqual([]);
    writeFiles(join(clone.root, TIDY), { "a.md": "other\r\n" });
    expect(await faults(clone)).toEqual([`Its files differ from those in ${LOCKFILE}.`]);
  });
});
