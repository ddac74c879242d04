import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onLoopback } from "../npm.ts";
import * as api from "./api.ts";
import { type Changes, HostedRepository, type RepositoryOptions } from "./repository.ts";

interface LoggedRequest {
  host: "api" | "raw";
  /** After the base URL, with the query, as it was sent. */
  path: string;
  headers: IncomingHttpHeaders;
}

/** `hang` never answers, and `reset` drops the connection. */
export type Outcome = api.Answer | "hang" | "reset";

/** Set these at any time. */
interface Modes {
  /** API calls left. Each call takes one, and at 0 the API answers 403. */
  quota: number;
  /** When the quota comes back, in epoch seconds. */
  resetAt: number;
  /** Flips a byte in each file that holds this text: on the raw host, or also in the blobs API. */
  tamper?: { containing: string; on: "raw" | "both" };
  /** A tree of more entries is truncated. */
  treeLimit: number;
  delayMs: number;
  /** The one token that is valid. It opens private repositories. */
  token?: string;
  /** Replaces the answer to a request, or leaves it by giving undefined. */
  intercept?: (request: LoggedRequest, answer: api.Answer) => Outcome | undefined;
}

export interface GitHubServer {
  env: { PLUGSEAL_GITHUB_API: string; PLUGSEAL_GITHUB_RAW: string };
  modes: Modes;
  requests: LoggedRequest[];
  /** The paths asked of one host so far. */
  paths(host: "api" | "raw"): string[];
  /** The most requests that were ever open at once. */
  mostAtOnce(): number;
  /** With files, it has one commit. It takes the name from whatever had it. */
  create(name: string, files?: Changes, options?: RepositoryOptions): HostedRepository;
  fork(parent: HostedRepository, name: string): HostedRepository;
  /** The old name redirects, until another repository takes it. */
  rename(repository: HostedRepository, name: string): void;
  remove(repository: HostedRepository): void;
  stop(): Promise<void>;
}

const API = "/api/v3";
const RAW = "/raw";
const SEARCHES_A_MINUTE = 10;

function send(response: ServerResponse, { status, headers, body = "" }: api.Answer): void {
  const isJson = typeof body !== "string" && !(body instanceof Uint8Array);
  const type = isJson ? "application/json" : "text/plain";
  response.writeHead(status, { "content-type": type, ...headers });
  response.end(isJson ? JSON.stringify(body) : body);
}

/**
 * GitHub's API and raw host on one loopback port, over real git repositories. It runs in the
 * caller's process, so a child that talks to it must not be started with a blocking call.
 */
export async function startGitHub(listen = onLoopback): Promise<GitHubServer> {
  const root = mkdtempSync(join(tmpdir(), "plugseal-github-"));
  const names = new Map<string, HostedRepository>();
  const requests: LoggedRequest[] = [];
  const resetAt = Math.floor(Date.now() / 1000) + 3600;
  const modes: Modes = { quota: 5000, resetAt, treeLimit: 100_000, delayMs: 0 };
  let lastId = 1000;
  let open = 0;
  let mostOpen = 0;

  function add(name: string, options: RepositoryOptions, parent?: HostedRepository) {
    lastId += 1;
    const repository = new HostedRepository(root, lastId, name, options, parent);
    names.set(name.toLowerCase(), repository);
    return repository;
  }

  function tampered(bytes: Buffer, host: "api" | "raw"): Buffer {
    const { tamper } = modes;
    if (!tamper || !bytes.includes(tamper.containing) || (host === "api" && tamper.on === "raw")) {
      return bytes;
    }
    return Buffer.concat([bytes.subarray(0, -1), Buffer.of(bytes.at(-1)! ^ 1)]);
  }

  function answerRaw([owner, name, commit = "", ...path]: string[]): api.Answer {
    const repository = names.get(`${owner}/${name}`.toLowerCase());
    const bytes = repository?.file(commit, path.join("/"));
    if (bytes === undefined || repository?.options.private) {
      return { status: 404, body: "404: Not Found" };
    }
    return { status: 200, body: tampered(bytes, "raw") };
  }

  function answerIn(repository: HostedRepository, steps: string[], url: URL): api.Answer {
    const length = steps[0] === "git" ? 2 : 1;
    const subject = steps.slice(length).join("/");
    switch (steps.slice(0, length).join("/")) {
      case "":
        return steps.length === 0 ? { status: 200, body: api.describe(repository) } : api.NOT_FOUND;
      case "commits":
        return api.commit(repository, subject);
      case "compare":
        return api.compare(repository, subject);
      case "git/matching-refs":
        return api.matchingRefs(repository, subject);
      case "git/trees":
        return api.tree(repository, subject, url.searchParams.has("recursive"), modes.treeLimit);
      case "git/blobs": {
        const bytes = repository.blob(subject);
        return bytes ? api.blob(subject, tampered(bytes, "api")) : api.NOT_FOUND;
      }
      default:
        return api.NOT_FOUND;
    }
  }

  function route(steps: string[], url: URL, signedIn: boolean): api.Answer {
    const visible = [...new Set(names.values())].filter((one) => signedIn || !one.options.private);
    if (steps.join("/") === "search/repositories") {
      return api.search(visible, url.searchParams.get("q") ?? "");
    }
    if (steps[0] === "repositories") {
      const repository = visible.find(({ id }) => String(id) === steps[1]);
      return repository ? answerIn(repository, steps.slice(2), url) : api.NOT_FOUND;
    }
    const name = `${steps[1]}/${steps[2]}`.toLowerCase();
    const repository = names.get(name);
    if (steps[0] !== "repos" || repository === undefined || !visible.includes(repository)) {
      return api.NOT_FOUND;
    }
    if (repository.name.toLowerCase() !== name) {
      const path = [repository.id, ...steps.slice(3).map(encodeURIComponent)].join("/");
      const location = `${url.origin}${API}/repositories/${path}${url.search}`;
      return { ...api.failure(301, "Moved Permanently"), headers: { location } };
    }
    return answerIn(repository, steps.slice(3), url);
  }

  function answerApi(steps: string[], url: URL, headers: IncomingHttpHeaders): api.Answer {
    const signedIn = headers.authorization !== undefined;
    if (headers["user-agent"] === undefined) {
      return { status: 403, body: "Please make sure your request has a User-Agent header." };
    }
    if (signedIn && headers.authorization !== `Bearer ${modes.token}`) {
      return api.failure(401, "Bad credentials");
    }
    const isSearch = steps[0] === "search";
    const isSpent = modes.quota <= 0;
    modes.quota -= isSpent || isSearch ? 0 : 1;
    const answer = isSpent
      ? api.failure(403, "API rate limit exceeded")
      : route(steps, url, signedIn);
    const quota = {
      "x-ratelimit-remaining": String(isSearch && !isSpent ? SEARCHES_A_MINUTE : modes.quota),
      "x-ratelimit-reset": String(modes.resetAt),
      "x-ratelimit-resource": isSearch ? "search" : "core",
    };
    return { ...answer, headers: { ...quota, ...answer.headers } };
  }

  const server = createServer(({ url: target = "", headers }, response) => {
    const url = new URL(target, `http://${headers.host}`);
    const host = url.pathname.startsWith(`${RAW}/`) ? "raw" : "api";
    const path = url.pathname.slice(host === "raw" ? RAW.length : API.length);
    const request: LoggedRequest = { host, path: path + url.search, headers };
    requests.push(request);
    open += 1;
    mostOpen = Math.max(mostOpen, open);

    const steps = path.split("/").slice(1).map(decodeURIComponent);
    const answer = host === "raw" ? answerRaw(steps) : answerApi(steps, url, headers);
    const outcome = modes.intercept?.(request, answer) ?? answer;
    const finish = () => {
      open -= 1;
      if (outcome === "reset") {
        response.destroy();
      } else if (outcome !== "hang") {
        send(response, outcome);
      }
    };
    if (modes.delayMs > 0) {
      setTimeout(finish, modes.delayMs).unref();
    } else {
      finish();
    }
  });
  const origin = await listen(server);

  return {
    env: { PLUGSEAL_GITHUB_API: origin + API, PLUGSEAL_GITHUB_RAW: origin + RAW },
    modes,
    requests,
    paths: (host) => requests.filter((each) => each.host === host).map((each) => each.path),
    mostAtOnce: () => mostOpen,
    create(name, files, options = {}) {
      const repository = add(name, options);
      if (files !== undefined) {
        repository.commit(files);
      }
      return repository;
    },
    fork: (parent, name) => add(name, { ...parent.options }, parent),
    rename(repository, name) {
      repository.name = name;
      names.set(name.toLowerCase(), repository);
    },
    remove(repository) {
      for (const [name, each] of names) {
        if (each === repository) {
          names.delete(name);
        }
      }
    },
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      rmSync(root, { recursive: true, force: true });
    },
  };
}
