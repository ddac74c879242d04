import { type Failure, Refusal } from "../../../shared/failure.ts";
import type { CallInput, CallName, CallResults } from "../../../shared/ipc.ts";
import type { Dropped } from "../../../shared/ipc-bridge.ts";
import type { AppState } from "../../../shared/ipc-results.ts";
import { onNotice, toFailure } from "../../engine/api/failures.ts";
import {
  DEFAULT_PREFERENCES,
  readPreferences,
  savePreferences,
} from "../../engine/api/preferences.ts";
import type { Preferences } from "../../engine/api/preferences-schema.ts";
import { presentRoot } from "../../engine/api/present-root.ts";
import type { Known } from "../../engine/api/waiting/queue.ts";
import { DriftQueue, readWorkspace, watchServed } from "../../engine/api/watch.ts";
import {
  existingWorkspaces,
  openWorkspace,
  personalWorkspace,
  type Workspace,
  workspaceInfo,
} from "../../engine/api/workspaces.ts";
import type { Host } from "./host.ts";
import { rootAfterMove } from "./move.ts";
import { Network } from "./network.ts";
import { WorkspaceSession } from "./workspace-session.ts";

const REMEMBERED_WORKSPACES = 10;
/** The watcher visits every file, so it lets the page draw first. Once ready, it hashes them all again. */
const FIRST_PAINT_MS = 300;

type StopWatching = () => Promise<unknown>;

/** The state behind the window: which workspace is open, and what it looks like now. */
export class Session {
  current: WorkspaceSession;
  readonly network: Network;
  readonly #host: Host;
  readonly #noticed = new Set<string>();
  readonly #warned = new Set<string>();
  #drift: DriftQueue;
  #preferences: Preferences = DEFAULT_PREFERENCES;
  #watching: Promise<StopWatching> | undefined;
  /** Worked out while the window opens. Undefined once it is taken, or a newer one is begun. */
  #firstState: Promise<AppState> | undefined;
  #refreshing: Promise<AppState | undefined> = Promise.resolve(undefined);
  #following: Promise<unknown> = Promise.resolve();

  /** Starts in the given folder, else where the user last was, else in Personal. */
  constructor(host: Host, folder?: string) {
    this.#host = host;
    this.network = new Network(host);
    onNotice((notice) => this.#notice(notice, notice.code === "delivery-conflict"));
    let asked: Workspace | undefined;
    try {
      this.#preferences = readPreferences();
    } catch (error) {
      this.#warnOnce(error);
    }
    try {
      asked = folder === undefined ? undefined : openWorkspace(folder);
    } catch (error) {
      this.#warnOnce(error);
    }
    const [last] = this.#recent();
    this.current = new WorkspaceSession(asked ?? last ?? personalWorkspace(), this.network, host);
    this.#drift = this.#driftQueue();
    this.#firstState = this.refresh(true);
    void this.#remember(this.current.workspace.root);
  }

  /** Answers a call of the page, whose input main has checked. */
  async call<Name extends CallName>(
    name: Name,
    input: CallInput<Name>,
  ): Promise<CallResults[Name]> {
    // The first list is drawn without the code for all the others.
    if (name === "getState") {
      return (await this.state()) as CallResults[Name];
    }
    return (await import("../calls/table.ts")).answer(this, name, input);
  }

  /** Only the preload script can name a dropped path. */
  async openDropped(...paths: string[]): Promise<Dropped> {
    const { previewPath, previewPaths } = await import("../calls/imports.ts");
    const only = paths.length === 1 ? paths[0] : undefined;
    return only === undefined ? previewPaths(this.current, paths) : previewPath(this.current, only);
  }

  /** For a page that has just loaded. */
  state(): Promise<AppState> {
    const state = this.#firstState ?? this.lookAgain();
    this.#firstState = undefined;
    setTimeout(() => {
      this.#watching ??= this.#watch();
      this.#followMove().catch((error: unknown) => this.#warnOnce(error));
    }, FIRST_PAINT_MS);
    return state;
  }

  /** Hashes everything again and tells the host. Runs one at a time, so states arrive in order. */
  refresh(isQuick: boolean = false): Promise<AppState> {
    this.#firstState = undefined;
    this.#drift.forget();
    const refreshed = this.#refreshing.then(async () => {
      const recent = this.#recent();
      const state: AppState = {
        ...(await readWorkspace(this.current.workspace, isQuick)),
        personal: workspaceInfo(personalWorkspace()),
        recent: recent.filter((workspace) => !workspace.personal).map(workspaceInfo),
        hasGitHubToken: this.network.hasToken,
      };
      this.#host.showState(state);
      return state;
    });
    this.#refreshing = refreshed.catch(() => undefined);
    return refreshed;
  }

  /** The newest list and sync, so that the queue need not hash everything again. */
  async lastLook({ root }: Workspace): Promise<Known> {
    const steps = await this.#drift.stepsLeft();
    const state = await this.#refreshing;
    return state?.workspace.root === root && !state.error ? { rows: state.extensions, steps } : {};
  }

  /** For when something may have changed outside the window. The state does not wait for a sync. */
  lookAgain(): Promise<AppState> {
    this.#followMove()
      .then(() => this.#drift.request())
      .then((changed) => (changed ? this.refresh() : undefined))
      .catch((error: unknown) => this.#warnOnce(error));
    return this.refresh();
  }

  /** For a folder that the user chose outside the page. */
  async openFolder(folder: string): Promise<null> {
    const watching = this.#watching;
    const before = this.current;
    this.current = new WorkspaceSession(openWorkspace(folder), this.network, this.#host);
    this.#drift = this.#driftQueue();
    this.network.cancel();
    this.#watching = this.#watch();
    await Promise.all([
      watching?.then((stop) => stop()),
      before.close(),
      this.#remember(this.current.workspace.root),
    ]);
    this.#followMove().catch((error: unknown) => this.#warnOnce(error));
    return null;
  }

  /** The page may name only a workspace that the user has opened before. */
  switchWorkspace({ root }: { root: string }): Promise<null> {
    if (![personalWorkspace().root, ...this.#recentRoots()].includes(root)) {
      throw new Refusal("not-found", "That is not a recent workspace.", "Use Open project.");
    }
    return this.openFolder(root);
  }

  forgetWorkspace({ root }: { root: string }): Promise<null> {
    return this.#save({ workspaces: this.#recentRoots().filter((each) => each !== root) });
  }

  theme(): Preferences["theme"] {
    return this.#preferences.theme;
  }

  setTheme(theme: Preferences["theme"]): Promise<null> {
    return this.#save({ theme });
  }

  /** Each where it is now, if it has been moved. */
  #recentRoots(): string[] {
    return [...new Set(this.#preferences.workspaces.map(presentRoot))];
  }

  #recent(): Workspace[] {
    return existingWorkspaces(this.#recentRoots());
  }

  /** One at a time, so that a question is not asked again while it is on screen. */
  #followMove(): Promise<void> {
    const followed = this.#following.then(async () => {
      const here = this.current;
      const root = await rootAfterMove(here);
      if (root !== undefined && here === this.current) {
        await this.openFolder(root);
        await this.refresh();
      }
    });
    this.#following = followed.catch(() => undefined);
    return followed;
  }

  #watch(): Promise<StopWatching> {
    const warn = (error: unknown): void => this.#warnOnce(error);
    return watchServed(this.current.workspace, () => this.lookAgain().catch(warn), warn);
  }

  #driftQueue(): DriftQueue {
    return new DriftQueue(this.current.workspace, (notice) =>
      this.#notice(notice, notice.code !== "delivery-edited"),
    );
  }

  /** A lasting fault is met again at every event, and is only news the first time. */
  #notice(notice: Failure, isLasting: boolean): void {
    if (!isLasting || !this.#noticed.has(notice.message)) {
      this.#noticed.add(notice.message);
      this.#host.showNotice(notice);
    }
  }

  #remember(root: string): Promise<null> {
    const others = this.#recentRoots().filter((each) => each !== root);
    return this.#save({ workspaces: [root, ...others].slice(0, REMEMBERED_WORKSPACES) });
  }

  /** Preferences that cannot be saved still hold until the app quits. */
  async #save(change: Partial<Preferences>): Promise<null> {
    const before = JSON.stringify(this.#preferences);
    this.#preferences = { ...this.#preferences, ...change };
    if (JSON.stringify(this.#preferences) !== before) {
      await savePreferences(this.#preferences).catch((error: unknown) => this.#warnOnce(error));
    }
    return null;
  }

  #warnOnce(error: unknown): void {
    const failure = toFailure(error);
    if (!this.#warned.has(failure.code)) {
      this.#warned.add(failure.code);
      this.#host.warn(failure);
    }
  }
}
