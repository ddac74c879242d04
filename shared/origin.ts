import type {
  ClaimedOrigin,
  GitHubOrigin,
  GitOrigin,
  ListedBy,
  NpmOrigin,
  Origin,
} from "./review.ts";

export type OriginType = Origin["type"];
export type OfType<Union, Type extends OriginType> = Extract<Union, { type: Type }>;

export type LocalOrigin = OfType<Origin, "path" | "zip">;

type Locked<Of, Dropped extends keyof Of = never> = Omit<Of, Dropped | "listedBy"> & {
  listedBy?: ListedBy<LockedOrigin>;
};

/** An origin without what is true only of one machine or one day. */
export type LockedOrigin =
  | OfType<Origin, "path" | "zip" | "bundled">
  | Locked<GitOrigin>
  | Locked<NpmOrigin, "registry">
  | (Locked<GitHubOrigin, "repositoryId" | "unconfirmed" | "archived"> & { repositoryId?: number });

/** The origins whose names are known before anything is fetched. GitHub's may redirect. */
export type Address =
  Pick<NpmOrigin, "type" | "name" | "registry"> | Pick<GitOrigin, "type" | "url">;

/** What a server's command runs. An image is named with its registry, and with no tag. */
export type ServerAddress = Address | { type: "image"; name: string };

/** Which version of a remote origin was asked for. */
interface Request {
  /** The `--ref` that leads to it. */
  ref: string | undefined;
  /** By its commit or exact version, so that there can be no update. */
  isPinned: boolean;
  /** The same place as a `<source>`, with no ref or version. */
  movingSource: string;
  /** In words: what it is at now, and what `movingSource` follows. */
  at: string;
  follows: string;
  /** Whether a `--ref` can name a branch, a tag or a commit. */
  hasBranches: boolean;
  /** Where else a version may be. Nowhere, if something in particular was asked for. */
  refsOfVersion(version: string): string[];
}

interface Row<Of = Origin, Named = Address, InLockfile = LockedOrigin> {
  /** It has a `path` on this computer. */
  isLocal?: true;
  place(origin: Of): string;
  /** What the patterns of `allowed_sources` are matched against. */
  policyNames(origin: Of | Named): string[];
  /** Without one, a teammate gets the extension from its committed folder. */
  locked?(origin: Of): LockedOrigin;
  /** Only a remote origin has one. */
  request?(origin: Of): Request;
  warnings?(origin: Of): (string | false | undefined)[];
  /** Why its name proves nothing to a policy. */
  doubt?(origin: Of): string | undefined;
  /** What an installed folder may say of it. */
  claim?(origin: InLockfile | Of): ClaimedOrigin;
  /** The entry that names it in CodeWork settings. */
  settingsEntry?(origin: Of): string | undefined;
}

function folderIn(folder: string): string {
  return folder === "" ? "" : `${folder} in `;
}

function pathFragment(folder: string): string {
  return folder === "" ? "" : `#path:${folder}`;
}

function onGitHub({ repository, path }: GitHubOrigin): string {
  return path === "" ? repository : `${repository}/${path}`;
}

function atCommit({ ref, commit }: GitOrigin | GitHubOrigin): string {
  return `${ref === undefined || ref === commit ? "" : `#${ref}`} at ${commit}`;
}

function withFragment(address: string, { ref, path }: GitOrigin | GitHubOrigin): string {
  const fragment = [ref, path && `path:${path}`].filter(Boolean).join("::");
  return fragment === "" ? address : `${address}#${fragment}`;
}

function ofRepository({ ref, commit }: GitOrigin | GitHubOrigin, movingSource: string): Request {
  return {
    ref,
    isPinned: ref?.toLowerCase() === commit,
    movingSource,
    at: `the commit ${commit}`,
    follows: "the default branch",
    hasBranches: true,
    refsOfVersion: (version) =>
      ref === undefined ? [`refs/tags/v${version}`, `refs/tags/${version}`] : [],
  };
}

const MAY_BE_A_FORK = "commit is not on the repository's default branch, and may be a fork's";

const ONLY_REPORTED = "files are an agent's copy, and were not compared with the repository";

const ORIGINS: {
  [Type in OriginType]: Row<
    OfType<Origin, Type>,
    OfType<Address, Type>,
    OfType<LockedOrigin, Type>
  >;
} = {
  path: {
    isLocal: true,
    place: ({ path }) => path,
    policyNames: ({ path }) => [`path:${path}`],
    locked: (origin) => origin,
    settingsEntry: ({ path }) => path,
  },
  zip: {
    isLocal: true,
    place: ({ folder, path }) => `${folderIn(folder)}${path}`,
    policyNames: ({ path }) => [`path:${path}`],
    locked: (origin) => origin,
  },
  bundled: {
    place: () => "Bundled with Plugseal",
    policyNames: ({ id }) => [`bundled:${id}`],
    locked: ({ type, id }) => ({ type, id }),
  },
  listing: {
    place: ({ name, version }) => `${name} ${version} in the MCP registry`,
    policyNames: ({ name }) => [`registry:${name}`],
  },
  github: {
    place: (origin) => `${onGitHub(origin)}${atCommit(origin)}`,
    policyNames: ({ repository }) => [`github:${repository.toLowerCase()}`],
    locked: ({ type, repository, repositoryId, ref, commit, path, entry, dependencies }) => {
      return { type, repository, repositoryId, ref, commit, path, entry, dependencies };
    },
    request: (origin) => ofRepository(origin, onGitHub(origin)),
    warnings: ({ unconfirmed, archived }) => [
      unconfirmed && `This ${MAY_BE_A_FORK}.`,
      archived && "The repository is archived, so it gets no more fixes.",
    ],
    doubt: ({ unconfirmed }) => (unconfirmed ? `its ${MAY_BE_A_FORK}` : undefined),
    claim: ({ repository, ref, commit, path, entry }) => ({ repository, ref, commit, path, entry }),
    settingsEntry: (origin) => withFragment(`github:${origin.repository}`, origin),
  },
  git: {
    place: (origin) => `${folderIn(origin.path)}${origin.url}${atCommit(origin)}`,
    policyNames: ({ url }) => [`git:${url}`],
    locked: ({ type, url, ref, commit, path, entry, dependencies }) => {
      return { type, url, ref, commit, path, entry, dependencies };
    },
    request: (origin) => {
      const { url, path } = origin;
      return ofRepository(
        origin,
        `${url.includes("://") ? "git+" : ""}${url}${pathFragment(path)}`,
      );
    },
    doubt: ({ reported }) => (reported ? `its ${ONLY_REPORTED}` : undefined),
    warnings: ({ url, reported }) => [
      reported && `Its ${ONLY_REPORTED}.`,
      /^(?:http|git):/.test(url) &&
        "It came without encryption, so anyone on the way could have changed it.",
    ],
    settingsEntry: (origin) =>
      withFragment(origin.url.replace(/^(?=(?:https?|ssh):)/, "git+"), origin),
  },
  npm: {
    place: ({ path, name, version, registry }) =>
      `${folderIn(path)}npm:${name}@${version} from ${registry}`,
    policyNames: ({ name, registry }) => [`npm:${name}`, `npm+${registry}${name}`],
    locked: ({ type, name, wanted, version, integrity, path, entry, dependencies }) => {
      return { type, name, wanted, version, integrity, path, entry, dependencies };
    },
    request: ({ name, wanted, version, path }) => ({
      ref: wanted,
      isPinned: wanted === version,
      movingSource: `npm:${name}${pathFragment(path)}`,
      at: `version ${version}`,
      follows: "the latest version",
      hasBranches: false,
      refsOfVersion: (other) => (wanted === "latest" ? [other] : []),
    }),
    settingsEntry: ({ name, wanted, path }) => (path === "" ? `${name}@${wanted}` : undefined),
  },
};

function rowOf({ type }: { type: OriginType }): Row {
  return ORIGINS[type];
}

export function listedByOf<Place>(origin: {
  type: OriginType;
  listedBy?: ListedBy<Place>;
}): ListedBy<Place> | undefined {
  return origin.listedBy;
}

/** The source that was asked for, which for a listed plugin is its marketplace. */
export function askedOrigin(origin: Origin): Origin {
  return listedByOf(origin)?.marketplace ?? origin;
}

/** The entry of `askedOrigin` that it was imported as. */
export function marketplaceEntry(origin: LockedOrigin | Origin): string | undefined {
  return listedByOf<unknown>(origin)?.name ?? ("entry" in origin ? origin.entry : undefined);
}

/** Every place that its bytes came from. */
export function contentOrigins(origin: Origin): Origin[] {
  const listedBy = listedByOf(origin);
  return listedBy?.defines ? [origin, listedBy.marketplace] : [origin];
}

/** Whether both are in one repository or package, at whatever version. */
export function isSameHome(a: Origin, b: Origin): boolean {
  if (a.type === "github" && b.type === "github") {
    return a.repositoryId === b.repositoryId;
  }
  return policyNames(a)[0] === policyNames(b)[0];
}

export function describeOrigin(origin: Origin): string {
  const place = rowOf(origin).place(origin);
  const listedBy = listedByOf(origin);
  if (listedBy !== undefined) {
    const { name, defines, marketplace } = listedBy;
    const verb = defines ? "listed and defined" : "listed";
    return `${place}, ${verb} as ${name} by the marketplace ${describeOrigin(marketplace)}`;
  }
  const entry = marketplaceEntry(origin);
  return entry === undefined ? place : `${place}, marketplace entry ${entry}`;
}

export function isLocalOrigin(origin: LockedOrigin | Origin): origin is LocalOrigin {
  return rowOf(origin).isLocal === true;
}

/** Undefined unless it is remote. A marketplace's pin holds only while the marketplace is pinned. */
export function requestOf(origin: Origin): Request | undefined {
  const own = rowOf(origin).request?.(origin);
  const listedBy = listedByOf(origin);
  if (listedBy === undefined) {
    return own;
  }
  const asked = requestOf(listedBy.marketplace);
  return asked && { ...asked, isPinned: asked.isPinned && own?.isPinned === true };
}

export function isPinned(origin: Origin): boolean {
  return requestOf(origin)?.isPinned ?? false;
}

/** What a reviewer should know about an origin before trusting its name. */
export function originWarnings(origin: Origin): string[] {
  const warnings = rowOf(origin).warnings?.(origin) ?? [];
  const listedBy = listedByOf(origin);
  const ofMarketplace = listedBy ? originWarnings(listedBy.marketplace) : [];
  return [
    ...warnings.filter((warning) => typeof warning === "string"),
    ...ofMarketplace.map((warning) => `Of the marketplace that lists it: ${warning}`),
  ];
}

export function originDoubt(origin: Origin): string | undefined {
  return rowOf(origin).doubt?.(origin);
}

export function policyNames(origin: Origin | ServerAddress): string[] {
  return origin.type === "image" ? [`image:${origin.name}`] : rowOf(origin).policyNames(origin);
}

export function lockedForm(origin: Origin): LockedOrigin | undefined {
  return rowOf(origin).locked?.(origin);
}

export function claimOf(origin: LockedOrigin | Origin): ClaimedOrigin | undefined {
  const listedBy = listedByOf<LockedOrigin | Origin>(origin);
  if (!listedBy?.defines) {
    return rowOf(origin).claim?.(origin);
  }
  // The repository alone would not give these bytes again.
  const claim = claimOf(listedBy.marketplace);
  return claim && { ...claim, entry: listedBy.name };
}

/** Undefined where no entry can name it, as for an archive. */
export function settingsEntryOf(origin: Origin): string | undefined {
  return rowOf(origin).settingsEntry?.(origin);
}

/** A `<source>` of the command line that leads to it. */
export function sourceText(given: Origin): string {
  const origin = askedOrigin(given);
  if (origin.type === "listing") {
    return `registry:${origin.name}#${origin.way}`;
  }
  return requestOf(origin)?.movingSource ?? ("id" in origin ? `bundled:${origin.id}` : origin.path);
}
