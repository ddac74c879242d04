import { isAbsolute } from "node:path";
import { Check } from "@sinclair/typebox/value";
import { type BrowserWindow, type IpcMainInvokeEvent, ipcMain } from "electron";
import { Refusal } from "../../shared/failure.ts";
import { type CallName, calls } from "../../shared/ipc.ts";
import { outcomeOf } from "../engine/api/failures.ts";
import { CALL_CHANNEL, DROP_CHANNEL } from "./channels.ts";
import type { Engine } from "./engine.ts";
import { PAGE_URL } from "./page.ts";

function malformed(what: string): Refusal {
  return new Refusal("usage", `The window sent ${what}.`, "Restart Plugseal.");
}

function isPath(value: unknown): value is string {
  return typeof value === "string" && isAbsolute(value);
}

function isCallName(name: unknown): name is CallName {
  return typeof name === "string" && Object.hasOwn(calls, name);
}

/** The only way in from the page. Every call has its sender and its input checked here. */
export function serveCalls(window: BrowserWindow, engine: Engine): void {
  function assertSender({ senderFrame }: IpcMainInvokeEvent): void {
    if (senderFrame !== window.webContents.mainFrame || senderFrame.url !== PAGE_URL) {
      throw malformed("a call from another page");
    }
  }

  ipcMain.handle(CALL_CHANNEL, (event, name: unknown, input: unknown) =>
    outcomeOf<unknown>(() => {
      assertSender(event);
      if (!isCallName(name) || !Check(calls[name].input, input)) {
        throw malformed("a call that Plugseal does not know");
      }
      return engine.call(name, input);
    }),
  );

  ipcMain.handle(DROP_CHANNEL, (event, ...paths: unknown[]) =>
    outcomeOf(() => {
      assertSender(event);
      if (paths.length === 0 || !paths.every(isPath)) {
        const message = "What you dropped is not a file or folder on this computer.";
        throw new Refusal("not-found", message, "Save it first, then drop the saved copy.");
      }
      return engine.openDropped(...paths);
    }),
  );
}
