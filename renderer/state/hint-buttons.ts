import type { Action, Command } from "../../shared/hint.ts";
import type { AppState } from "../../shared/ipc-results.ts";
import { refKey } from "../../shared/workspace.ts";
import { sync } from "../agents/sync.ts";
import { doctor, verify } from "../health/health-store.ts";
import { chooseImport } from "../import/import-store.ts";
import {
  currentKind,
  type DiscoverSource,
  type Navigation,
  type PanelId,
  showDiscover,
  showExtension,
  showPanel,
  showShelf,
  showTokenDialog,
  type TabName,
} from "./navigation-store.ts";

export interface HintButton {
  label: string;
  run(): void;
  /** Whether the place that it leads to is already on screen. */
  isShown?(navigation: Navigation): boolean;
}

type Known = Pick<AppState, "workspace" | "extensions">;

type Maker = (action: Action, state: Known) => HintButton | undefined;

function panel(id: PanelId, name: string): Maker {
  return () => ({
    label: `Open ${name}`,
    run: () => showPanel(id),
    isShown: (navigation) => navigation.panel === id,
  });
}

function page(tab?: TabName): Maker {
  return ({ extension }, { extensions }) => {
    const row = extension && extensions.find((each) => refKey(each) === refKey(extension));
    return (
      row && {
        label: tab === undefined ? `Open ${row.name}` : `Open ${tab} of ${row.name}`,
        run: () => showExtension(row, tab),
        isShown: ({ panel: shown, shelves, lists }) =>
          tab === undefined &&
          shown === row.kind &&
          shelves[row.kind] === "installed" &&
          lists[row.kind].selectedId === row.id,
      }
    );
  };
}

function discover(source: DiscoverSource): Maker {
  return () => ({ label: "Open Discover", run: () => showDiscover(currentKind(), source) });
}

const AGENTS = panel("agents", "Agents");
const ACTIVITY = panel("activity", "Activity");
const PERMISSIONS = panel("permissions", "Permissions");
const TERMINAL: Maker = () => undefined;

/** Only Sync and Repair change anything at once, and neither takes an approval. The rest lead to where the user decides. */
const BUTTONS: Record<Command, Maker> = {
  add: TERMINAL,
  "adopt --undo": AGENTS,
  agents: AGENTS,
  approve: page(),
  attest: page("Integrity"),
  browse: discover("bundled"),
  build: TERMINAL,
  config: page("Settings"),
  "config set": page("Settings"),
  "credentials set": page("Servers"),
  disable: page(),
  doctor: ({ words }) =>
    words.includes("--fix")
      ? { label: "Repair", run: () => doctor("repair") }
      : { label: "Run doctor", run: () => doctor("diagnose") },
  enable: page(),
  "github-token": () => ({ label: "Enter a token", run: showTokenDialog }),
  "hook list": TERMINAL,
  // With no source, it restores what the lockfile names.
  install: (action, state) =>
    (action.words.length > 0 ? discover("remote") : ACTIVITY)(action, state),
  "instructions enable": page(),
  inventory: AGENTS,
  keygen: TERMINAL,
  link: AGENTS,
  list: () => ({ label: "Show installed", run: () => showShelf(currentKind(), "installed") }),
  lock: ACTIVITY,
  login: page("Servers"),
  // The window asks by itself, as it opens the project.
  moved: TERMINAL,
  permissions: PERMISSIONS,
  "permissions approve": PERMISSIONS,
  plan: AGENTS,
  "plugin review": page(),
  publishers: ACTIVITY,
  remove: page(),
  restore: page(),
  review: page(),
  reviewers: ACTIVITY,
  "reviewers show": ACTIVITY,
  "reviewers trust": ACTIVITY,
  revoke: page(),
  scan: (action, state) =>
    action.words.some((word) => typeof word !== "string" && word.blank === "folder")
      ? { label: "Import a folder", run: () => chooseImport("folder") }
      : discover("remote")(action, state),
  select: page(),
  show: page(),
  sign: TERMINAL,
  sync: () => ({ label: "Sync now", run: sync }),
  "tool list": TERMINAL,
  tools: page("Servers"),
  trash: ACTIVITY,
  trust: page(),
  undecline: page(),
  update: page(),
  validate: TERMINAL,
  verify: ({ words }) => (words.length === 0 ? { label: "Verify", run: verify } : undefined),
  waiting: panel("waiting", "Waiting"),
};

function isElsewhere({ workspace }: Action, { workspace: open }: Known): boolean {
  return workspace?.personal ? !open.personal : (workspace?.root ?? open.root) !== open.root;
}

/** Undefined where the window has no place for the action, as for one in another workspace. */
export function buttonFor(action: Action, state: Known): HintButton | undefined {
  return isElsewhere(action, state) ? undefined : BUTTONS[action.command](action, state);
}
