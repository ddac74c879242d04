import { expect, test } from "vitest";
import { treeRows } from "./tree-rows.ts";

test("groups by role, counts each branch and joins a folder with its only child", () => {
  const roles = {
    "a/b/one.md": "rest",
    "a/b/two.md": "rest",
    "hooks/start.sh": "run",
    "skills/x/SKILL.md": "loaded",
    "skills/y/SKILL.md": "loaded",
    "z.json": "loaded",
  };
  const files: any = Object.entries(roles).map(([path, role]) => ({ path, role }));
  const rows = treeRows({
    files,
    leftOut: [{ path: ".git", reason: "git" }],
    manifestPath: "z.json",
  });
  const drawn = rows.map(
    ({ ancestors, name, entry, total }) =>
      `${" ".repeat(ancestors.length)}${name}${entry ? "" : ` ${total}`}`,
  );
  expect(drawn).toEqual([
    "Loaded 3",
    " z.json",
    " skills/ 2",
    "  x/SKILL.md",
    "  y/SKILL.md",
    "Run 1",
    " hooks/start.sh",
    "The rest 2",
    " a/b/ 2",
    "  one.md",
    "  two.md",
    "Left out 1",
    " .git",
  ]);
  expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
});
