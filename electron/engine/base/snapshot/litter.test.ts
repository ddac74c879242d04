import { expect, test } from "vitest";
import { isLitter } from "./litter.ts";

test.each([
  ".DS_Store",
  "docs/.ds_store",
  "Thumbs.db",
  "ehthumbs_vista.db",
  "Thumbs.db:encryptable",
  "Desktop.ini",
  "Icon\r",
  ".directory",
  "scripts/._run.sh",
  "__MACOSX",
  "__MACOSX/tidy/SKILL.md",
  "SKILL.md:Zone.Identifier",
  "SKILL.md\uf03aZone.Identifier",
])("%j is litter", (path) => {
  expect(isLitter(path)).toBe(true);
});

test.each(["Icon", "_private.py", ".env", "a._b", "DS_Store.md", "thumbs.db.sql", "desktop/a.ini"])(
  "%j is not",
  (path) => {
    expect(isLitter(path)).toBe(false);
  },
);
