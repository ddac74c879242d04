import { mkdirSync, statSync } from "node:fs";
import { homedir, tmpdir, userInfo } from "node:os";
import { isAbsolute, join, relative, sep } from "node:path";
import type { CodeAccess } from "../../../../shared/access.ts";
import { View } from "../../base/confine/view.ts";
import { isInside } from "../../base/files/inside.ts";
import { realTarget } from "../../base/files/real-target.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import type { Command } from "../../base/process/tree.ts";
import { type Place, userPlaces } from "../tools/protected-places.ts";
import { holdInPlace, openSockets, restrict, systemKeys } from "./closed.ts";
import { closeConfiguration, configurationPlaces, isWarded } from "./guarded.ts";
import { namesIn, programFolders, programOf, toolchainsIn } from "./programs.ts";
import type { Stay } from "./warden/orders.ts";

/** Whose code it is, and where it works. */
export interface Scope {
  access: CodeAccess;
  project: string;
  /** Whether it can only read the project. */
  isReadOnly?: boolean;
  /** Plugseal's. */
  home: string;
  /** Its own files, which it can only read. */
  code: string[];
  /** Its own folders, which it can change. */
  data: string[];
  /** Where it keeps the caches and settings that programs put in the home folder. */
  ownHome: string;
  /** For a hook. Otherwise all ends with the code. */
  stay?: Stay;
}

/** A shared cache would let it plant code that runs unconfined, so it has these to itself. */
const OWN_IN_HOME = [".cache", ".config", ".local/share", ".local/state", ".npm", ".pki"];
/** Programs keep their logins in these, as they do under names that begin with a dot. */
const PROGRAMS_DATA = new Set(["AppData", "Library", "snap"]);

function real(path: string): string {
  return realTarget(path) ?? path;
}

function isFolder(path: string): boolean {
  return ifReachable(() => statSync(path))?.isDirectory() === true;
}

function homeFolders(): string[] {
  let ofAccount: string[] = [];
  try {
    ofAccount = [userInfo().homedir];
  } catch {
    // A container's user may have no account.
  }
  return [...new Set([homedir(), ...ofAccount].map(real))].filter((home) => home !== sep);
}

function temporaryFolders(): string[] {
  return [...new Set(["/tmp", "/var/tmp", tmpdir()].map(real))];
}

/**
 * A home folder is hidden whole, and then parts of it are shown. Hiding each secret would miss
 * those that appear later, and a mount over a file ends when the file is replaced.
 */
function showHome(view: View, home: string, { access }: Scope): void {
  const isGranted = access.write.some((path) => isInside(path, home));
  view.set(home, "hidden");
  for (const name of namesIn(home)) {
    const path = join(home, name);
    if (!name.startsWith(".") && !PROGRAMS_DATA.has(name)) {
      // Where a link leads has rules of its own.
      if (real(path) === path) {
        view.set(path, isGranted ? "write" : "read");
      } else {
        view.keepLinksTo(path);
      }
    }
  }
}

function giveOwnHome(view: View, { ownHome }: Scope): void {
  for (const name of OWN_IN_HOME) {
    mkdirSync(join(ownHome, name), { recursive: true, mode: 0o700 });
    if (process.platform === "linux" && real(homedir()) !== sep) {
      view.substitute(join(real(homedir()), name), real(join(ownHome, name)));
    }
  }
  if (process.platform !== "linux") {
    view.set(ownHome, "write");
  }
}

/** What its declaration names among temporary files. A script comes with the files around it. */
function namedTemporaries(command: Command, settled: string[]): string[] {
  const words = [programOf(command) ?? "", ...command.args, ...Object.values(command.env)];
  const isSettled = (path: string): boolean => settled.some((each) => isInside(each, path));
  // Also before links are followed, since the code can make one wherever it can write.
  const named = words
    .filter((word) => isAbsolute(word) && !word.includes("\0") && !isSettled(word))
    .map(real);
  const temporaries = temporaryFolders();
  return named.flatMap((path) => {
    const folder = temporaries.findLast((each) => isInside(each, path));
    const stats = ifReachable(() => statSync(path));
    if (folder === undefined || folder === path || isSettled(path)) {
      return [];
    }
    const [top = ""] = relative(folder, path).split(sep);
    if (stats?.isDirectory()) {
      return [path];
    }
    return stats?.isFile() ? [join(folder, top)] : [];
  });
}

function showPrograms(view: View, paths: string[], secrets: Place[], { project }: Scope): void {
  for (const path of paths) {
    const target = real(path);
    // The code could have made a link in the project, to choose what is shown.
    const isSteered = isInside(project, path) && view.canChange(project);
    if (isSteered || secrets.some((place) => isInside(place.real, target))) {
      continue;
    }
    if (view.shows(target)) {
      view.keepLinksTo(path);
    } else if (view.ruleAt(target).path !== target) {
      view.set(path, "read");
    }
  }
}

function closeProtected(view: View, scope: Scope, secrets: Place[], homes: string[]): void {
  const { access, project, code, data } = scope;
  const kept = [project, ...access.write, ...[...code, ...data].map(real)];
  const granted = [...kept, ...access.read];
  for (const path of [...secrets.map((place) => place.real), ...systemKeys(), ...openSockets()]) {
    restrict(view, path, "hidden", granted);
  }
  const places = configurationPlaces(scope);
  for (const place of places) {
    // Such as a key that ~/.ssh holds as a link. A link may also lead to a program of the system.
    const isLinkedSecret =
      !place.readable &&
      !isInside(project, place.knownAs) &&
      [project, ...homes].some((folder) => isInside(folder, place.real)) &&
      !granted.some((path) => path !== project && isInside(path, place.knownAs));
    if (isLinkedSecret) {
      restrict(view, place.real, "hidden", granted);
    }
  }
  closeConfiguration(view, scope, places, kept);
}

export function viewFor(command: Command, scope: Scope): View {
  const { access, project, home, code, data } = scope;
  const homes = homeFolders();
  const temporaries = temporaryFolders();
  const secrets = userPlaces({ home }).filter((place) => !place.readable);
  const view = new View();

  view.set("/run", "hidden");
  for (const folder of temporaries) {
    view.set(folder, "scratch");
  }
  for (const folder of homes) {
    showHome(view, folder, scope);
  }
  view.keepLinksTo(homedir());
  giveOwnHome(view, scope);
  // An agent can be started anywhere, but neither a store of secrets nor a home is a project.
  if (isInside(real(home), project) || secrets.some((place) => place.real === project)) {
    view.set(project, "hidden");
  } else if (!homes.some((folder) => isInside(project, folder))) {
    view.set(project, scope.isReadOnly ? "read" : "write");
  }
  const { NODE_EXTRA_CA_CERTS, SSL_CERT_FILE } = process.env;
  const programs = [
    ...homes.flatMap(toolchainsIn),
    ...programFolders(),
    ...namedTemporaries(command, [...homes, project, home, real(home), ...data, ...access.write]),
    ...["/etc/resolv.conf", NODE_EXTRA_CA_CERTS ?? "", SSL_CERT_FILE ?? ""].filter(isAbsolute),
  ];
  showPrograms(view, programs, secrets, scope);

  // A path was real when it was approved. If it is a link now, it leads to what nobody approved.
  const isAsApproved = (path: string): boolean => real(path) === path && !homes.includes(path);
  for (const path of [...access.read.filter(isAsApproved), ...code]) {
    view.set(path, access.read.includes(path) && view.canChange(path) ? "write" : "read");
  }
  const opened = access.write.filter(isAsApproved);
  for (const path of [...opened.filter(isFolder), ...data]) {
    view.set(path, "write");
  }
  closeProtected(view, scope, secrets, homes);
  // Only where it is needed, since a file that is mounted cannot be replaced.
  for (const file of opened.filter((path) => !view.canChange(path))) {
    view.set(file, "write");
  }
  // The warden refuses such a move itself, and these mounts would stop ordinary ones.
  if (!isWarded()) {
    holdInPlace(view);
  }
  return view;
}
