import type { Page } from "@playwright/test";

/** Drags files over the window through Chromium's own input path, and returns what drops them. */
export async function dragIn(page: Page, files: string[]): Promise<() => Promise<void>> {
  const session = await page.context().newCDPSession(page);
  const drag = { x: 600, y: 300, data: { items: [], files, dragOperationsMask: 1 } };
  await session.send("Input.dispatchDragEvent", { type: "dragEnter", ...drag });
  await session.send("Input.dispatchDragEvent", { type: "dragOver", ...drag });
  return async () => {
    await session.send("Input.dispatchDragEvent", { type: "drop", ...drag });
  };
}
