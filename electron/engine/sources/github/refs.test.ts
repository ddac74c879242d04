import { expect, test } from "vitest";
import { isPinned } from "../../../../shared/origin.ts";
import { openSource, serveGitHub, skillFiles } from "../../../testing/github/vitest.ts";
import { openGitHubOrigins } from "./source.ts";

const WEB = "https://github.com/acme/kit";

async function history() {
  const github = await serveGitHub();
  const kit = github.create("acme/kit", undefined, { defaultBranch: "trunk" });
  const first = kit.commit({ ...skillFiles("pdf"), ...skillFiles("xls") });
  kit.tag("v1");
  kit.tag("v1.1", { annotated: true });
  kit.tag("pdf/v1", { annotated: true });
  kit.tag("pdf/stable");
  kit.tag("@acme/pdf@1.2.0");
  kit.tag("20260101");
  kit.branch("20260202");
  kit.branch("feature/newer");
  const feature = kit.commit({ a: "feature" }, "feature/new");
  const head = kit.commit({ a: "head" });
  return { github, kit, commits: { first, feature, head } };
}

async function originOf(text: string, ref?: string) {
  return (await openSource(text, {}, ref)).originOf("");
}

test.each([
  ["acme/kit/pdf", undefined, "head", 3],
  ["acme/kit/pdf#HEAD", undefined, "head", 3],
  ["acme/kit/pdf#trunk", "trunk", "head", 3],
  ["acme/kit/pdf#feature/new", "feature/new", "feature", 4],
  ["acme/kit/pdf#v1", "v1", "first", 4],
  ["acme/kit/pdf#v1.1", "v1.1", "first", 4],
  ["acme/kit/pdf#pdf/v1", "pdf/v1", "first", 4],
  ["acme/kit/pdf#refs/tags/v1", "refs/tags/v1", "first", 3],
  ["acme/kit/pdf#20260101", "20260101", "first", 4],
  ["acme/kit/pdf#20260202", "20260202", "first", 4],
  [`${WEB}/tree/20260101/pdf`, "20260101", "first", 4],
  [`${WEB}/tree/20260202/pdf`, "20260202", "first", 4],
  [`${WEB}/tree/trunk/pdf`, "trunk", "head", 3],
  [`${WEB}/blob/feature/new/pdf/SKILL.md`, "feature/new", "feature", 4],
  [`${WEB}/tree/v1.1/pdf`, "v1.1", "first", 4],
  [`${WEB}/tree/pdf/v1/pdf`, "pdf/v1", "first", 4],
  [`${WEB}/tree/@acme/pdf@1.2.0/pdf`, "@acme/pdf@1.2.0", "first", 4],
  [`${WEB}/tree/pdf/stable/pdf`, "pdf/stable", "first", 6],
  [`${WEB}/raw/refs/tags/pdf/v1/pdf/SKILL.md`, "refs/tags/pdf/v1", "first", 4],
] as const)("resolves %s", async (text, ref, commit, calls) => {
  const { github, kit, commits } = await history();
  expect(await originOf(text)).toEqual({
    type: "github",
    repository: "acme/kit",
    repositoryId: kit.id,
    ref,
    commit: commits[commit],
    path: "pdf",
  });
  expect(github.paths("api")).toHaveLength(calls);
});

test("a folder that is named like a version is not taken for part of the tag", async () => {
  const { kit } = await history();
  kit.commit(skillFiles("v2"));
  kit.tag("stable");
  expect(await originOf(`${WEB}/tree/stable/v2`)).toMatchObject({ ref: "stable", path: "v2" });
});

test("a separate ref replaces the one in the source", async () => {
  const { commits } = await history();
  for (const text of [
    "acme/kit/pdf#trunk",
    `${WEB}/tree/trunk/pdf`,
    `${WEB}/tree/feature/new/pdf`,
  ]) {
    expect(await originOf(text, "v1")).toMatchObject({
      ref: "v1",
      commit: commits.first,
      path: "pdf",
    });
  }
  await expect(originOf("acme/kit", "../x")).rejects.toMatchObject({ code: "invalid-source" });
});

test("a commit id is stored in full, and pins the origin", async () => {
  const { github, commits } = await history();
  const short = commits.first.slice(0, 8);
  for (const text of [
    `acme/kit#${short.toUpperCase()}`,
    `${WEB}/tree/${short}/pdf`,
    `${WEB}/commit/${commits.first}`,
  ]) {
    github.requests.length = 0;
    const origin = await originOf(text);
    expect(origin).toMatchObject({ ref: commits.first, commit: commits.first });
    expect(origin).not.toHaveProperty("unconfirmed");
    expect(isPinned(origin)).toBe(true);
    expect(github.paths("api").length).toBeLessThanOrEqual(4);
  }
  expect(isPinned(await originOf("acme/kit"))).toBe(false);
});

test("a fork's commit under the parent's name is unconfirmed", async () => {
  const { github, kit } = await history();
  const foreign = github.fork(kit, "stranger/kit").commit(skillFiles("pdf", 1, "Other."));
  kit.git(["update-ref", "refs/pull/1/head", foreign]);

  expect(await originOf(`acme/kit#${foreign}`)).toMatchObject({ unconfirmed: true });
  expect(await originOf(`${WEB}/tree/${foreign}/pdf`)).toMatchObject({ unconfirmed: true });
  expect(await originOf(`stranger/kit#${foreign}`)).not.toHaveProperty("unconfirmed");
  await expect(originOf("acme/kit#refs/pull/1/head")).rejects.toMatchObject({ code: "not-found" });
});

test("a branch and a tag of one name must be told apart", async () => {
  const { kit, commits } = await history();
  kit.branch("v1");
  await expect(originOf("acme/kit#v1")).rejects.toMatchObject({
    code: "invalid-source",
    hint: "Give the ref as refs/heads/v1 or refs/tags/v1.",
  });
  expect(await originOf("acme/kit#refs/heads/v1")).toMatchObject({ commit: commits.head });
  expect(await originOf("acme/kit#refs/tags/v1")).toMatchObject({ commit: commits.first });
});

test.each(["acme/kit#nope", `acme/kit#${"f".repeat(40)}`, `${WEB}/tree/feature/pdf`])(
  "%s names a ref that is not there",
  async (text) => {
    await history();
    await expect(originOf(text)).rejects.toMatchObject({
      code: "not-found",
      message: expect.stringContaining("has no branch, tag or commit"),
    });
  },
);

test("origins that share a repository and a ref are resolved once", async () => {
  const { github, kit, commits } = await history();
  const origins = openGitHubOrigins({});
  const sources = await Promise.all(
    ["pdf", "xls"].map((path) =>
      origins.open({ repository: "acme/kit", repositoryId: kit.id, path }),
    ),
  );
  expect(sources.map((source) => source.originOf(""))).toMatchObject([
    { path: "pdf", commit: commits.head },
    { path: "xls", commit: commits.head },
  ]);
  expect(github.paths("api")).toHaveLength(3);
});

test("an origin opens at its own commit and keeps its ref", async () => {
  const { commits } = await history();
  const origin = { repository: "acme/kit", ref: "trunk", commit: commits.first, path: "pdf" };
  expect((await openGitHubOrigins({}).open(origin)).originOf("")).toMatchObject(origin);
});

test("an origin follows a rename, but not a name that someone else took", async () => {
  const { github, kit } = await history();
  const origin = { repository: "acme/kit", repositoryId: kit.id, path: "pdf" };
  github.rename(kit, "acme/tools");
  kit.options.archived = true;
  expect((await openGitHubOrigins({}).open(origin)).originOf("")).toMatchObject({
    repository: "acme/tools",
    repositoryId: kit.id,
    archived: true,
  });
  expect(github.paths("api")).toHaveLength(4);

  github.create("acme/kit", skillFiles("pdf"));
  await expect(openGitHubOrigins({}).open(origin)).rejects.toMatchObject({ code: "origin-moved" });
});

test("a recorded name cannot steer the request", async () => {
  const github = await serveGitHub();
  const opening = openGitHubOrigins({}).open({ repository: "acme/../../user", path: "" });
  await expect(opening).rejects.toMatchObject({ code: "invalid-source" });
  expect(github.requests).toEqual([]);
});
