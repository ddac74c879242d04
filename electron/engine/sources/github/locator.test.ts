import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { parseGitHubLocator } from "./locator.ts";
import { encodePath } from "./names.ts";

const SHA = "0123456789abcdef0123456789abcdef01234567";
const SEEDED = { seed: 7, numRuns: 2000 };

test.each([
  ["acme/kit", {}],
  ["  acme/kit/\n", {}],
  ["github:acme/kit", {}],
  ["acme/kit#release/1.x", { ref: "release/1.x" }],
  ["acme/kit/skills/pdf#v1", { path: "skills/pdf", ref: "v1" }],
  ["acme/kit/skills/100% 表格/SKILL.md", { path: "skills/100% 表格" }],
  ["https://github.com/acme/kit", {}],
  ["HTTP://WWW.GitHub.com/acme/kit/", {}],
  ["github.com/acme/kit?tab=readme-ov-file#getting-started", {}],
  ["https://github.com/acme/kit#readme", {}],
  ["https://github.com/acme/kit#v1.2", { ref: "v1.2" }],
  ["https://github.com/acme/kit.git", {}],
  ["https://name:secret@github.com/acme/kit.git", {}],
  ["git+https://github.com/acme/kit.git#next", { ref: "next" }],
  ["git://github.com/acme/kit.git", {}],
  ["git@github.com:acme/kit.git", {}],
  ["git@github.com:acme/kit#next", { ref: "next" }],
  ["ssh://git@github.com/acme/kit.git", {}],
  ["ssh://git@ssh.github.com:443/acme/kit.git", {}],
  [`https://github.com/acme/kit/commit/${SHA}#diff-1`, { ref: SHA }],
  ["https://github.com/acme/kit/releases/tag/pdf%2Fv1", { ref: "refs/tags/pdf/v1" }],
  ["https://github.com/acme/kit/tree/main", { refAndPath: "main" }],
  ["https://github.com/acme/kit/tree/a/b/my%20skill/", { refAndPath: "a/b/my skill" }],
  ["https://github.com/acme/kit/blob/main/pdf/skill.md?plain=1#L10", { refAndPath: "main/pdf" }],
  ["https://github.com/acme/kit/blob/main/p/.claude-plugin/plugin.json", { refAndPath: "main/p" }],
  ["https://github.com/acme/kit/raw/main/.agents/plugins/marketplace.json", { refAndPath: "main" }],
  [
    "https://raw.githubusercontent.com/acme/kit/refs/heads/a/p/SKILL.md",
    { refAndPath: "refs/heads/a/p" },
  ],
])("reads %j", (text, expected) => {
  expect(parseGitHubLocator(text)).toEqual({ repository: "acme/kit", path: "", ...expected });
});

test("an owner made of digits is not taken for a port", () => {
  expect(parseGitHubLocator("git@github.com:123/kit.git")?.repository).toBe("123/kit");
});

test.each([
  "",
  "kit",
  "./acme/kit",
  "../acme/kit",
  "/acme/kit",
  "~/acme/kit",
  "C:/acme/kit",
  "acme\\kit",
  "bundled:acme/kit",
  "acme/..",
  "acme/kit/../other",
  "acme/kit#../../other",
  "acme/kit#main~1",
  "acme%2Fkit/other",
  "gitlab.com/acme/kit",
  "https://github.com/acme",
  "https://github.com.example.invalid/acme/kit",
  "https://github.com@example.invalid/acme/kit",
  "https://example.invalid/github.com/acme/kit",
  "https://github.com/acme/kit/pull/3",
  "https://github.com/acme/kit/../../other/kit",
  "https://github.com/acme/kit/tree/main/%2e%2e/x",
  "https://github.com/acme/kit/tree/main/a%2F..%2Fb",
  "https://github.com/acme/kit/tree/main/%zz",
  `acme/kit/${"a/".repeat(5000)}`,
])("gives nothing for case %#", (text) => {
  expect(parseGitHubLocator(text)).toBeUndefined();
});

test("the configured Enterprise host counts as GitHub", () => {
  const url = "https://git.example.invalid/acme/kit/tree/main/pdf";
  const expected = { repository: "acme/kit", path: "", refAndPath: "main/pdf" };
  expect(parseGitHubLocator(url)).toBeUndefined();

  vi.stubEnv("PLUGSEAL_GITHUB_API", "https://git.example.invalid/api/v3");
  vi.stubEnv("PLUGSEAL_GITHUB_RAW", "https://git.example.invalid/raw/");
  expect(parseGitHubLocator(url)).toEqual(expected);
  expect(parseGitHubLocator("git.example.invalid/raw/acme/kit/main/pdf/SKILL.md")).toEqual(
    expected,
  );
});

test("whatever is accepted stays in its place in a request", () => {
  const start = fc.constantFrom("", "acme/kit", "acme/kit/", "https://github.com/acme/kit/tree/");
  const piece = fc.constantFrom(
    ..."a b1 / / . .. %2e %2F %5c %00 \\ # ? @ : \t \ud800 表".split(" "),
  );
  let accepted = 0;
  fc.assert(
    fc.property(start, fc.array(piece, { maxLength: 6 }), (head, pieces) => {
      const locator = parseGitHubLocator(head + pieces.join(""));
      if (locator === undefined) {
        return;
      }
      accepted += 1;
      const { repository, ref = "main", path, refAndPath = path } = locator;
      const target = `/${repository}/${encodeURIComponent(ref)}/${encodePath(refAndPath)}`;
      expect(repository.split("/")).toHaveLength(2);
      expect(new URL(`http://127.0.0.1${target}`).pathname).toBe(target);
    }),
    SEEDED,
  );
  expect(accepted).toBeGreaterThan(200);
});

test("the shorthand and the URL of any folder name that folder", () => {
  const folder = fc.array(fc.stringMatching(/^[a-z表%&+][a-z0-9 .é-]{0,5}[a-z]$/), {
    minLength: 1,
  });
  fc.assert(
    fc.property(folder, (steps) => {
      const path = steps.join("/");
      const url = `https://github.com/acme/kit/blob/v1/${encodePath(path)}/SKILL.md#L1`;
      expect(parseGitHubLocator(`acme/kit/${path}#v1`)).toMatchObject({ path, ref: "v1" });
      expect(parseGitHubLocator(url)?.refAndPath).toBe(`v1/${path}`);
    }),
    { ...SEEDED, numRuns: 300 },
  );
});
