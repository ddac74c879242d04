import { Type } from "@sinclair/typebox";
import type { CredentialStatus } from "../runtime.ts";
import type { SignedOut, SignInStatus } from "../sign-in.ts";
import { closed, LongText, Nothing, Ref, ServerRef, Text } from "./inputs.ts";
import { call, changes } from "./row.ts";

export const credentialRows = {
  listCredentials: call(Ref).gives<CredentialStatus[]>(),
  /** The value is never sent back. */
  setCredential: changes(
    Type.Object({ ref: Ref, server: Text, field: Text, value: LongText }, closed),
  ).gives<null>(),
  clearCredential: changes(
    Type.Object({ ref: Ref, server: Text, field: Text }, closed),
  ).gives<null>(),

  listSignIns: call(Ref).gives<SignInStatus[]>(),
  /** Opens the system's browser, and returns once the user is done there. */
  signIn: changes(ServerRef).gives<"signed-in" | "cancelled">(),
  cancelSignIn: call(Nothing).gives<null>(),
  signOut: changes(ServerRef).gives<SignedOut>(),
};
