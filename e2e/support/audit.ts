import axe from "axe-core";
import { type App, expect } from "./app.ts";

async function findViolations(rules?: string[]): Promise<string[]> {
  // A colour that is still fading in would be measured half way.
  for (const animation of document.getAnimations()) {
    animation.cancel();
  }
  const options = { resultTypes: ["violations"], ...(rules && { runOnly: rules }) };
  const { violations }: axe.AxeResults = await (window as any).axe.run(options);
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
}

/** Returns the check of one state of the window, in light and in dark. */
export async function auditor({ page }: App) {
  await page.evaluate(axe.source);
  return async (state: string) => {
    await page.emulateMedia({ colorScheme: "light" });
    expect.soft(await page.evaluate(findViolations, undefined), `${state}, light`).toEqual([]);
    // Only the colours differ, and so only the rules about colour can.
    const colourRules = ["color-contrast", "link-in-text-block"];
    await page.emulateMedia({ colorScheme: "dark" });
    expect.soft(await page.evaluate(findViolations, colourRules), `${state}, dark`).toEqual([]);
  };
}
