import { test } from "@playwright/test";
import { type App, expect } from "./app.ts";
import { auditor } from "./audit.ts";
import { keyboardFaults } from "./keyboard.ts";

/** Runs in the page: whatever is wider than its box, unless it ends in an ellipsis or is code. */
function spills(): string[] {
  const isWider = (element: Element) => {
    const { textOverflow, clipPath } = getComputedStyle(element);
    // An icon button may hang a little into the margin, to line its icon up with the text.
    const isMeant = textOverflow === "ellipsis" || clipPath !== "none";
    const slack = getComputedStyle(element).overflowX === "visible" ? 12 : 1;
    return !isMeant && element.clientWidth > 0 && element.scrollWidth > element.clientWidth + slack;
  };
  const wide = [...document.querySelectorAll("body *:not(input, select, svg *)")].filter(isWider);
  return wide
    .filter((element) => !wide.some((other) => other !== element && element.contains(other)))
    .map((each) => `${each.scrollWidth} in ${each.clientWidth}: ${each.outerHTML.slice(0, 200)}`);
}

/** Runs in the page: text that its neighbours have pressed into a column of a few letters. */
function squeezed(): string[] {
  return [...document.querySelectorAll(".package-text")]
    .filter((text) => {
      const { width, height } = text.getBoundingClientRect();
      return width < 80 && height > 80;
    })
    .map((text) => text.outerHTML.slice(0, 200));
}

export async function shrinkWindow({ electron, page }: App): Promise<void> {
  const width = await electron.evaluate(({ BrowserWindow }) => {
    const window = BrowserWindow.getAllWindows()[0]!;
    const [least, lowest] = window.getMinimumSize();
    window.setSize(least!, lowest!);
    return least!;
  });
  await expect.poll(() => page.evaluate(() => innerWidth)).toBeLessThanOrEqual(width);
}

/**
 * Returns the whole check of one screen: axe, overflow and the keyboard. It also leaves a picture in
 * light and one in dark in the test's folder of results, for a person to look at.
 */
export async function inspector(app: App) {
  const { page } = app;
  const audit = await auditor(app);
  let number = 0;
  return async (screen: string) => {
    await expect(page.locator(".loading")).toHaveCount(0);
    await audit(screen);
    const file = `${String(++number).padStart(2, "0")} ${screen}`.replaceAll(/\W+/g, "-");
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      const path = test.info().outputPath(`${file}-${colorScheme}.png`);
      await page.screenshot({ path, animations: "disabled" });
    }
    expect.soft(await page.evaluate(spills), `${screen}, overflow`).toEqual([]);
    expect.soft(await page.evaluate(squeezed), `${screen}, squeezed text`).toEqual([]);
    // A menu keeps Tab to itself, and is walked with the arrows.
    if (!(await page.getByRole("menu").isVisible())) {
      expect.soft(await keyboardFaults(page), `${screen}, keyboard`).toEqual([]);
    }
  };
}
