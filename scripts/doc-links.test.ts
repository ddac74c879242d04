import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./paths.ts";

const prose = (path) => readFileSync(path, "utf8").replace(/^```.*?^```/gms, "");

/** As GitHub makes them from headings. */
function anchorsOf(path) {
  return [...prose(path).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function resolves(page, link) {
  const [file, anchor] = link.split("#");
  const target = file === "" ? page : join(dirname(page), decodeURI(file));
  return existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

function linksOf(page) {
  const links = prose(page)
    .replace(/`[^`\n]*`/g, "")
    .matchAll(/\]\(([^)\s]+)\)/g);
  return [...links].map(([, link]) => link).filter((link) => !/^\w+:/.test(link));
}

test.each([
  ["docs/teams.md#sign-your-review", true],
  ["#limits", true],
  ["docs/teams.md#limits", false],
  ["docs/absent.md", false],
])("from the README, %s resolves: %s", (link, expected) => {
  expect(resolves(join(ROOT, "README.md"), link)).toBe(expected);
});

test("every relative link in the docs leads to a file, and to its heading", () => {
  const inDocs = readdirSync(join(ROOT, "docs"), { recursive: true }).map((it) => join("docs", it));
  const pages = [...readdirSync(ROOT), ...inDocs].filter((path) => path.endsWith(".md"));
  const links = pages.flatMap((page) => linksOf(join(ROOT, page)).map((link) => [page, link]));
  expect(links.length).toBeGreaterThan(100);
  const broken = links.filter(([page, link]) => !resolves(join(ROOT, page), link));
  expect(broken.map((each) => each.join(": "))).toEqual([]);
});
