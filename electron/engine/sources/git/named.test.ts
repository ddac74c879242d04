import { expect, test } from "vitest";
import { repositoryForNpm, repositoryForUv } from "./named.ts";

test.each([
  ["github:a/b", "https://github.com/a/b.git", undefined, "github:a/b#C"],
  ["a/b#v1", "https://github.com/a/b.git", "v1", "a/b#C"],
  [
    "n@git+https://git.example/b#x/y",
    "https://git.example/b",
    "x/y",
    "n@git+https://git.example/b#C",
  ],
])("for npm, %s", (spec, url, ref, pinned) => {
  const found = repositoryForNpm(spec);
  expect([found?.url, found?.ref, found?.at("C")]).toEqual([url, ref, pinned]);
});

test("for uv, a user's name is not a ref, and the rest of the argument is kept", () => {
  const found = repositoryForUv("n[x, y] @ git+ssh://git@git.example/b@x/y#subdirectory=./p");
  expect(found).toMatchObject({ url: "ssh://git@git.example/b", ref: "x/y", folder: "p" });
  expect(found?.extras).toEqual(["x", "y"]);
  expect(found?.at("C")).toBe("n[x, y] @ git+ssh://git@git.example/b@C#subdirectory=./p");
});

test("a release is no repository, and a local one or a range is not pinned", () => {
  expect([repositoryForNpm("@a/b@1"), repositoryForUv("a@1")]).toEqual([undefined, undefined]);
  expect(() => repositoryForUv("git+file:///a/b")).toThrow("this computer");
  expect(() => repositoryForNpm("github:a/b#semver:^1")).toThrow("more of a repository");
});
