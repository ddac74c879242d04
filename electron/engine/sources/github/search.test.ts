import { expect, test } from "vitest";
import { serveGitHub } from "../../../testing/github/vitest.ts";
import { searchRepositories } from "./search.ts";

test("lists the most starred matches in one call", async () => {
  const github = await serveGitHub();
  github.fork(
    github.create("acme/skills", undefined, { license: "NOASSERTION" }),
    "other/copy-of-skills",
  );
  github.create("acme/kit", undefined, {
    description: "Skills",
    stars: 9,
    license: "MIT",
    archived: true,
  });
  github.create("acme/unrelated");

  const { total, repositories } = await searchRepositories(" skills topic:a&page=2 ", {});
  expect(total).toBe(3);
  expect(repositories).toMatchObject([
    { name: "acme/kit", description: "Skills", stars: 9, license: "MIT", archived: true },
    { name: "acme/skills", description: undefined, license: undefined, fork: false },
    { name: "other/copy-of-skills", fork: true },
  ]);
  expect(github.paths("api")).toEqual([
    "/search/repositories?q=skills+topic%3Aa%26page%3D2&sort=stars&per_page=30",
  ]);
});

test.each([
  [" ", 0],
  ["x".repeat(257), 0],
  ["a OR b OR c OR d OR e OR f OR g", 1],
])("refuses a search that GitHub does not take (case %#)", async (query, calls) => {
  const github = await serveGitHub();
  await expect(searchRepositories(query, {})).rejects.toMatchObject({ code: "usage" });
  expect(github.requests).toHaveLength(calls);
});

test("drops a result whose name could be taken for a path", async () => {
  const github = await serveGitHub();
  const items = [{ full_name: "../home" }, { full_name: "acme/kit", pushed_at: "never" }];
  github.modes.intercept = () => ({ status: 200, body: { total_count: 2, items } });
  expect((await searchRepositories("kit", {})).repositories).toEqual([
    { name: "acme/kit", stars: 0, archived: false, fork: false },
  ]);
});
