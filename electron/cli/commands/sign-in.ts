import { NOT_REVOKED } from "../../../shared/sign-in.ts";
import { openBrowser, signIn, signOut } from "../../engine/api/sign-in.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { type Line, print, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

interface LoginOptions extends GlobalOptions {
  browser: boolean;
}

export async function login(
  name: string,
  serverName: string | undefined,
  options: LoginOptions,
): Promise<Report> {
  function show(page: URL): void {
    print([`Sign in at ${page.host}. Waiting for you at this address:`, page.href], process.stderr);
    if (options.browser) {
      void openBrowser(page).then(
        (opened) => opened || print(["No browser opened. Open it yourself."], process.stderr),
      );
    }
  }
  const signedIn = await signIn(workspaceOf(options), name, serverName, { show });
  const { id, server, toolsAwaitApproval } = signedIn;
  const next = toolsAwaitApproval
    ? `Now read and approve its tools: ${suggestion(options, "tools", id, server)}`
    : "Every linked agent has the sign-in.";
  return {
    json: { ...signedIn, signedIn: true },
    lines: () => [[styled("green", "Signed in"), ` to the server ${server} of ${id}.`], next],
  };
}

export async function logout(
  name: string,
  serverName: string | undefined,
  options: GlobalOptions,
): Promise<Report> {
  const { signedOut, revoked } = await signOut(workspaceOf(options), name, serverName);
  const what = serverName === undefined ? "any server" : `a server ${serverName}`;
  const linesOf = (server: string): Line[] => [
    [styled("green", "Signed out"), ` of the server ${server} of ${name}.`],
    ...(revoked.includes(server) ? [] : [NOT_REVOKED]),
  ];
  return {
    json: { signedOut, revoked },
    lines: () =>
      signedOut.length > 0
        ? signedOut.flatMap(linesOf)
        : [`You were not signed in to ${what} of ${name}.`],
  };
}
