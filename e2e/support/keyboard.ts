import type { Locator, Page } from "@playwright/test";
import { expect } from "./app.ts";

/** More than any screen has. */
const MOST_STOPS = 150;

/** Presses Tab until the focus is on the target, and then presses the keys. */
export async function tabTo(target: Locator, ...keys: string[]): Promise<void> {
  const { keyboard } = target.page();
  await expect(target).toBeEnabled();
  const handle = await target.elementHandle();
  for (let stop = 0; stop < MOST_STOPS; stop++) {
    if (await handle!.evaluate((element) => element === document.activeElement)) {
      break;
    }
    await keyboard.press("Tab");
  }
  await expect(target).toBeFocused();
  for (const key of keys) {
    await keyboard.press(key);
  }
}

/** Runs in the page. Each call of `note` records one stop, and says whether the round is over. */
function startRound() {
  const seen = new Set<Element>();
  const faults: string[] = [];
  const name = (element: Element) => element.outerHTML.slice(0, 160);
  const hasRing = (element: Element | null) => {
    const style = element && getComputedStyle(element);
    return style !== null && style.outlineStyle !== "none" && style.outlineWidth !== "0px";
  };
  const isInSight = (element: Element) =>
    [...element.getClientRects()].some(({ left, top, width, height }) =>
      [0.02, 0.25, 0.5, 0.75, 0.98].some((down) => {
        const hit = document.elementFromPoint(left + width / 2, top + height * down);
        return element.contains(hit);
      }),
    );

  function note(): boolean {
    const focused = document.activeElement!;
    if (focused === document.body) {
      return false;
    }
    if (seen.has(focused)) {
      return true;
    }
    seen.add(focused);
    // A field draws the ring of its input, and a list draws it on its active row.
    const row = document.getElementById(focused.getAttribute("aria-activedescendant") ?? "");
    const inRow = row?.querySelectorAll("*") ?? [];
    if (![focused, focused.closest(".field"), row, ...inRow].some(hasRing)) {
      faults.push(`No focus ring: ${name(focused)}`);
    }
    if (!isInSight(focused)) {
      faults.push(`Focused out of sight: ${name(focused)}`);
    }
    return false;
  }

  function finish(): string[] {
    const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
    const controls = "button, a[href], input, select, textarea, [role=listbox], [role=tree]";
    // Arrow keys move within a group, so Tab has to reach only one of its members.
    const groupOf = (control: Element) =>
      control.closest("[role=tablist], [role=radiogroup], fieldset:has([type=radio])") ?? control;
    const missed = [...scope.querySelectorAll(controls)].filter(
      (control) =>
        control.checkVisibility({ visibilityProperty: true }) &&
        !control.matches(":disabled") &&
        ![...seen].some((stop) => groupOf(control).contains(stop)),
    );
    return [...faults, ...missed.map((control) => `Tab never reaches: ${name(control)}`)];
  }

  return { note, finish };
}

/** Tabs once round the screen. A trap shows as the controls that lie beyond it. */
export async function keyboardFaults(page: Page): Promise<string[]> {
  const round = await page.evaluateHandle(startRound);
  for (let stop = 0; stop < MOST_STOPS; stop++) {
    await page.keyboard.press("Tab");
    if (await round.evaluate(({ note }) => note())) {
      break;
    }
  }
  await page.keyboard.press("Shift+Tab");
  return round.evaluate(({ finish }) => finish());
}
