import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { describe, expect, test } from "vitest";
import { DEFAULT_ACCESS, FULL_ACCESS } from "../../shared/access.ts";
import { HooksAccess } from "./Access.tsx";

const OBSTACLE = "To confine code, install the package bubblewrap.";

function shown(access, approved: boolean) {
  const confinement = { access, obstacle: OBSTACLE, caveats: [] };
  const hooks = [{ id: "hook:a", kind: "hook", hash: "a", approved, confinement }];
  const controls = { ticked: new Set(["a"]), onAccess() {}, onChooseAccess() {} };
  const html = renderToStaticMarkup(createElement(HooksAccess, { hooks, controls } as never));
  const buttons = html.match(/<button.*?<\/button>/g) ?? [];
  const textOf = (markup: string) => markup.replace(/<[^>]*>/g, "");
  return { text: textOf(html), buttons: buttons.map(textOf) };
}

describe("on a system that cannot confine", () => {
  test("a new review says so, with the remedy, and offers no other access", () => {
    const { text, buttons } = shown(FULL_ACCESS, false);
    expect(text).toMatch(/Not confined: .*This system cannot confine it\. To confine code/);
    expect(buttons).toEqual([]);
  });

  test("what was approved as confined does not start, and can only be lifted", () => {
    const { text, buttons } = shown(DEFAULT_ACCESS, true);
    expect(text).toContain(`So it does not start. ${OBSTACLE}`);
    expect(buttons).toEqual(["Lift confinement"]);
  });
});
