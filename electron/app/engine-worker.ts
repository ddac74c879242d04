import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { CallName } from "../../shared/ipc.ts";
import type { Preferences } from "../engine/api/preferences-schema.ts";
import { extendPath } from "../engine/api/start.ts";
import { connect } from "./rpc.ts";
import type { Host } from "./session/host.ts";
import { Session } from "./session/session.ts";

const engine = {
  call: (name: CallName, input: unknown) => session.call(name, input as never),
  openDropped: (...paths: string[]) => session.openDropped(...paths),
  openFolder: (folder: string) => session.openFolder(folder).finally(() => session.refresh()),
  lookAgain: () => session.lookAgain(),
  theme: () => session.theme(),
  setTheme: (theme: Preferences["theme"]) => session.setTheme(theme),
};

export type EngineMethods = typeof engine;

void extendPath();
const host = connect<Host>(parentPort as MessagePort, engine);
const session: Session = new Session(host, workerData.folder);
