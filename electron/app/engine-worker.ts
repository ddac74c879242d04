import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { ExtensionRef } from "../../shared/extension.ts";
import type { CallInput } from "../../shared/ipc.ts";
import type { Preferences } from "../engine/session/preferences-schema.ts";
import { type Host, Session } from "../engine/session/session.ts";
import { connect } from "./rpc.ts";

/** Shows the new state before the call returns, also when the call failed half way. */
async function changing<Value>(work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } finally {
    await session.refresh();
  }
}

const engine = {
  getState: () => session.refresh(),
  openFolder: (folder: string) => changing(() => session.openFolder(folder)),
  switchWorkspace: (input: CallInput<"switchWorkspace">) =>
    changing(() => session.switchWorkspace(input)),
  forgetWorkspace: (input: CallInput<"forgetWorkspace">) =>
    changing(() => session.forgetWorkspace(input)),
  workspaceRoot: () => session.current.workspace.root,
  theme: () => session.theme(),
  setTheme: (theme: Preferences["theme"]) => session.setTheme(theme),

  preview: (path: string) => session.current.preview(path),
  previewAgain: (input: CallInput<"previewAgain">) => session.current.previewAgain(input),
  importPreview: (input: CallInput<"importPreview">) =>
    changing(() => session.current.importPreview(input)),
  discardPreview: () => session.current.discardPreview(),

  review: (ref: ExtensionRef) => session.current.review(ref),
  readFile: (input: CallInput<"readFile">) => session.current.readFile(input),
  diffFile: (input: CallInput<"diffFile">) => session.current.diffFile(input),

  enable: (input: CallInput<"enable">) => changing(() => session.current.enable(input)),
  disable: (ref: ExtensionRef) => changing(() => session.current.disable(ref)),
  revokeBoundary: (input: CallInput<"revokeBoundary">) =>
    changing(() => session.current.revokeBoundary(input)),
  restore: (ref: ExtensionRef) => changing(() => session.current.restore(ref)),
  remove: (ref: ExtensionRef) => changing(() => session.current.remove(ref)),
  recover: (input: CallInput<"recover">) => changing(() => session.current.recover(input)),
  revokePublisher: (input: CallInput<"revokePublisher">) =>
    changing(() => session.current.revokePublisher(input)),
  folderOf: (ref: ExtensionRef) => session.current.folderOf(ref),
  getActivity: () => session.current.getActivity(),
};

export type EngineMethods = typeof engine;

const host = connect<Host>(parentPort as MessagePort, engine);
const session: Session = new Session(host, workerData.folder);
