import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { CallName } from "../../shared/ipc.ts";
import type { Host } from "../engine/api/window/host.ts";
import type { Preferences } from "../engine/api/window/preferences-schema.ts";
import { type Session, startSession } from "../engine/api/window/session.ts";
import { connect } from "./rpc.ts";

const engine = {
  call: (name: CallName, input: unknown) => session.call(name, input as never),
  openDropped: (path: string) => session.openDropped(path),
  openFolder: (folder: string) => session.openFolder(folder).finally(() => session.refresh()),
  lookAgain: () => session.lookAgain(),
  theme: () => session.theme(),
  setTheme: (theme: Preferences["theme"]) => session.setTheme(theme),
};

export type EngineMethods = typeof engine;

const host = connect<Host>(parentPort as MessagePort, engine);
const session: Session = startSession(host, workerData.folder);
