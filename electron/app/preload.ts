import { contextBridge, type IpcRendererEvent, ipcRenderer, webUtils } from "electron";
import type { AppEvent, Bridge } from "../../shared/ipc-bridge.ts";
import { CALL_CHANNEL, DROP_CHANNEL, EVENT_CHANNEL } from "./channels.ts";

const bridge: Bridge<File> = {
  platform: process.platform,
  call: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  // A File that the page made up has no path.
  previewDropped: (...files) =>
    ipcRenderer.invoke(DROP_CHANNEL, ...files.map((file) => webUtils.getPathForFile(file))),
  subscribe(listener: (event: AppEvent) => void): () => void {
    const forward = (_: IpcRendererEvent, event: AppEvent): void => listener(event);
    ipcRenderer.on(EVENT_CHANNEL, forward);
    return () => {
      ipcRenderer.off(EVENT_CHANNEL, forward);
    };
  },
};

contextBridge.exposeInMainWorld("plugseal", bridge);
