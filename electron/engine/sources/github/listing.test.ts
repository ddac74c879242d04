import { expect, test } from "vitest";
import {
  fetchPackage,
  openSource,
  serveGitHub,
  skillFiles,
} from "../../../testing/github/vitest.ts";
import { findCandidates } from "../../formats/candidates.ts";
import { openFromSource } from "../../formats/package.ts";

const SUBMODULE = { submodule: "1".repeat(40) };

test("a scan lists packages and downloads nothing", async () => {
  const github = await serveGitHub();
  // These names sort differently as folders, as files, and in UTF-16.
  const awkward = { "a.b": "", "a/b": "", "a-b": "", "\uff5e": "", "😀": "" };
  github.create("acme/kit", {
    ...skillFiles("skills/pdf"),
    ...skillFiles("skills/xls"),
    ...awkward,
  });

  const whole = await openSource("acme/kit");
  const part = await openSource("acme/kit/skills");
  expect([whole.remote, whole.tree.name, part.tree.name]).toEqual([true, "kit", "skills"]);
  expect((await findCandidates(part.tree)).map(({ folder }) => folder)).toEqual(["pdf", "xls"]);
  expect(part.originOf("pdf")).toMatchObject({ path: "skills/pdf" });
  expect(github.paths("raw")).toEqual([]);
});

test("limits are enforced before any download", async () => {
  const github = await serveGitHub();
  github.create("acme/kit", skillFiles("", 129));
  const opening = openFromSource(await openSource("acme/kit"), "", { strict: true });
  await expect(opening).rejects.toMatchObject({ code: "limit-exceeded" });
  expect(github.paths("raw")).toEqual([]);
});

test("a submodule is refused by name in its package, and harms no other", async () => {
  const github = await serveGitHub();
  github.create("acme/kit", {
    ...skillFiles("a"),
    ...skillFiles("b"),
    "a/lib": SUBMODULE,
    lib: SUBMODULE,
  });
  const source = await openSource("acme/kit");

  expect(await findCandidates(source.tree)).toHaveLength(2);
  await expect(openFromSource(source, "a")).rejects.toThrow("lib: It is a git submodule");
  expect((await openFromSource(source, "b")).snapshot.leftOut).toEqual([]);
});

test("a link out of the repository is read as a name alone, and the profile decides on it", async () => {
  const github = await serveGitHub();
  github.create("acme/kit", { ...skillFiles(""), key: { link: "../../secret" } });
  const source = await openSource("acme/kit");

  expect((await openFromSource(source, "")).snapshot.leftOut).toEqual([
    { path: "key", reason: "link" },
  ]);
  await expect(openFromSource(source, "", { strict: true })).rejects.toThrow(
    "key: It is a symbolic link",
  );
  expect(github.paths("raw")).toHaveLength(2);
});

test.each(["CON.txt", "a\\b", "skill.MD"])("the name %s is refused", async (name) => {
  const github = await serveGitHub();
  github.create("acme/kit", { ...skillFiles(""), [name]: "x" });
  await expect(fetchPackage("acme/kit")).rejects.toMatchObject({ code: "unsafe-path" });
});

test.each([
  ["PDF", "There is no folder acme/kit/PDF"],
  ["README.md", "README.md is a file"],
  ["lib/skill", "lib is a git submodule"],
  ["alias", "alias is a symbolic link"],
])("%s is not a folder, in a whole tree or a truncated one", async (path, message) => {
  const github = await serveGitHub();
  github.create("acme/kit", {
    ...skillFiles("pdf", 9),
    "README.md": "",
    lib: SUBMODULE,
    alias: { link: "pdf" },
  });
  for (const limit of [5, 100]) {
    github.modes.treeLimit = limit;
    await expect(openSource(`acme/kit/${path}`)).rejects.toThrow(message);
  }
});

test("a truncated tree is listed in pieces", async () => {
  const github = await serveGitHub();
  github.create("acme/kit", { ...skillFiles("skills/a", 15), ...skillFiles("skills/z", 15) });
  github.modes.treeLimit = 20;

  expect((await fetchPackage("acme/kit/skills/z")).snapshot.files.size).toBe(15);
  expect(github.paths("api")).toHaveLength(6);
  const found = await findCandidates((await openSource("acme/kit")).tree);
  expect(found.map(({ folder }) => folder)).toEqual(["skills/a", "skills/z"]);
});

test.each([10, 60])(
  "with a limit of %i, a tree of too many pieces is refused early",
  async (limit) => {
    const github = await serveGitHub();
    const folders = Array.from({ length: 50 }, (_, index) => skillFiles(`s${index}`));
    github.create("acme/kit", Object.assign({}, ...folders));
    github.modes.treeLimit = limit;
    await expect(openSource("acme/kit")).rejects.toMatchObject({ code: "limit-exceeded" });
    expect(github.paths("api")).toHaveLength(4);
  },
);

test.each<[string, (entries: any[]) => any[]]>([
  ["leaves a file out", (entries) => entries.slice(0, -1)],
  ["swaps a blob", (entries) => entries.with(-1, { ...entries.at(-1), sha: entries[0].sha })],
  ["changes a mode", (entries) => entries.with(0, { ...entries[0], mode: "100755" })],
  ["adds a path outside", (entries) => [...entries, { ...entries[0], path: "../x" }]],
])("a listing that %s is refused, and not kept", async (_what, alter) => {
  const github = await serveGitHub();
  github.create("acme/kit", skillFiles("", 3));
  github.modes.intercept = ({ path }, { body }: any) =>
    path.includes("/trees/")
      ? { status: 200, body: { ...body, tree: alter(body.tree) } }
      : undefined;
  await expect(openSource("acme/kit")).rejects.toMatchObject({ code: "tampered" });

  github.modes.intercept = undefined;
  expect((await fetchPackage("acme/kit")).snapshot.files.size).toBe(3);
});

test.each([
  ["a zero-padded mode", Buffer.from("040000 old\0")],
  ["a name that is not UTF-8", Buffer.from("40000 caf\xe9\0", "latin1")],
])("%s elsewhere in the repository is not taken for tampering", async (_what, head) => {
  const github = await serveGitHub();
  const kit = github.create("acme/kit", skillFiles(""));
  const skill = Buffer.from(kit.resolve("main^{tree}")!, "hex");
  const write = (type: string, bytes: Buffer) =>
    kit.git(["hash-object", "-w", "--literally", "--stdin", "-t", type], bytes).toString().trim();
  const tree = write(
    "tree",
    Buffer.concat([head, skill, Buffer.from(`${head.toString().split(" ")[0]} pdf\0`), skill]),
  );
  const person = "Test <test@example.invalid> 1 +0000";
  kit.branch(
    "main",
    write("commit", Buffer.from(`tree ${tree}\nauthor ${person}\ncommitter ${person}\n\nOld\n`)),
  );

  expect((await fetchPackage("acme/kit/pdf")).extension.id).toBe("demo");
});
