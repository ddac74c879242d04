import { Type } from "@sinclair/typebox";
import type { Activity, AppState } from "../ipc-results.ts";
import { closed, LongText, Nothing, Text } from "./inputs.ts";
import { call, changes } from "./row.ts";

export const workspaceRows = {
  getState: call(Nothing).gives<AppState>(),
  /** Raises the folder dialog. */
  chooseWorkspace: changes(Nothing).gives<null>(),
  /** `root` must be Personal's or one of the recent workspaces. */
  switchWorkspace: changes(Type.Object({ root: Text }, closed)).gives<null>(),
  forgetWorkspace: changes(Type.Object({ root: Text }, closed)).gives<null>(),

  getActivity: call(Nothing).gives<Activity>(),
  copyText: call(Type.Object({ text: LongText }, closed)).gives<null>(),
};
