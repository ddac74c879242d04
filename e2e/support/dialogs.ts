import type { ElectronApplication } from "@playwright/test";
import type { MessageBoxOptions, OpenDialogOptions } from "electron";
import { expect } from "./sandbox.ts";

/** Stands in for the person at the native dialogs, which Playwright cannot reach. */
export interface Dialogs {
  /** Waits for a file or folder dialog, and picks the path. Null cancels. */
  pick(path: string | null): Promise<OpenDialogOptions>;
  /** Waits for a save dialog, and names the file. */
  save(path: string): Promise<void>;
  /** Waits for a message box, and leaves it open. */
  message(): Promise<MessageBoxOptions>;
  /** Waits for a message box, and presses the button with this label. */
  press(label: string): Promise<MessageBoxOptions>;
  /** The options of every dialog that is still open. */
  unanswered(): Promise<unknown[]>;
}

type Method = "showOpenDialog" | "showSaveDialog" | "showMessageBox";

export async function replaceDialogs(app: ElectronApplication): Promise<Dialogs> {
  const open = await app.evaluateHandle(({ dialog }) => {
    const raised: { method: string; options: any; resolve(answer: unknown): void }[] = [];
    for (const method of ["showOpenDialog", "showSaveDialog", "showMessageBox"] as const) {
      dialog[method] = (...input: unknown[]) =>
        new Promise<any>((resolve) => {
          const { signal, ...options } = input.at(-1) as MessageBoxOptions;
          const entry = { method, options, resolve };
          raised.push(entry);
          // As Electron does, a signal closes a dialog that is still open as if it were cancelled.
          signal?.addEventListener("abort", () => {
            if (raised.includes(entry)) {
              raised.splice(raised.indexOf(entry), 1);
              resolve({ response: options.cancelId });
            }
          });
        });
    }
    return raised;
  });

  async function next(method: Method) {
    const methods = () => open.evaluate((raised) => raised.map((each) => each.method));
    await expect.poll(methods, { intervals: [20] }).toEqual([method]);
    return open.evaluate(([first]) => first!.options);
  }

  function answer(value: unknown) {
    return open.evaluate((raised, given) => raised.shift()!.resolve(given), value);
  }

  return {
    async pick(path) {
      const options = await next("showOpenDialog");
      await answer({ canceled: path === null, filePaths: path === null ? [] : [path] });
      return options;
    },
    async save(filePath) {
      await next("showSaveDialog");
      await answer({ canceled: false, filePath });
    },
    message: () => next("showMessageBox"),
    async press(label) {
      const options = await next("showMessageBox");
      const buttons = options.buttons ?? ["OK"];
      expect(buttons).toContain(label);
      await answer({ response: buttons.indexOf(label) });
      return options;
    },
    unanswered: () => open.evaluate((raised) => raised.map((each) => each.options)),
  };
}
