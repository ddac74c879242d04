import type { Locator } from "@playwright/test";
import { type App, button, openTab } from "./app.ts";

/** Opens the Servers tab of the only plugin, and returns one server's part of it. */
export async function openServer(app: App, name: string): Promise<Locator> {
  await app.show("Plugins");
  return (await openTab(app.details, "Servers")).getByRole("region", { name, exact: true });
}

/** Opens an offered tool, and returns its row. */
export async function openTool(server: Locator, name: string): Promise<Locator> {
  const header = server.page().getByRole("button", { name: new RegExp(`^${name}( |$)`) });
  const row = server.getByRole("listitem").filter({ has: header });
  await row.locator(header).click();
  await button(row, "Call").waitFor();
  return row;
}
