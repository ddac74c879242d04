import type { ReactNode } from "react";
import type { Packed, SignedPackage } from "../../shared/ipc-results.ts";
import { LEFT_OUT_WORDS } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { Fact, Facts } from "../ui/Facts.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { Hash } from "../ui/Hash.tsx";
import { LongList } from "../ui/LongList.tsx";
import { Modal } from "../ui/Modal.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { closeAuthoring, useAuthoring } from "./authoring-store.ts";
import { NewDialog } from "./NewDialog.tsx";
import { SignDialog } from "./SignDialog.tsx";

function Report({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Modal title={title} size="small" onClose={closeAuthoring}>
      <div className="panel-scroll">
        <div className="panel-padding stack">{children}</div>
      </div>
      <ActionBar>
        <Button onClick={closeAuthoring}>Done</Button>
      </ActionBar>
    </Modal>
  );
}

function PackedReport({ archive, digest, files, leftOut }: Packed): ReactNode {
  return (
    <Report title="Packed for publishing">
      <p className="soft">Nothing was uploaded. Share the archive together with its digest.</p>
      <Facts>
        <Fact label="Archive">
          <code>
            <PackageText text={archive} />
          </code>
        </Fact>
        <Fact label="Digest">
          <Hash value={digest} name="digest" />
        </Fact>
        <Fact label={count(files.length, "file")}>
          <LongList items={files}>
            {(path) => (
              <code>
                <PackageText text={path} />
              </code>
            )}
          </LongList>
        </Fact>
        {leftOut.length > 0 && (
          <Fact label="Left out">
            <LongList items={leftOut}>
              {({ path, reason }) => <PackageText text={`${path} (${LEFT_OUT_WORDS[reason]})`} />}
            </LongList>
          </Fact>
        )}
      </Facts>
    </Report>
  );
}

function SignedReport({ id, fingerprint, files }: SignedPackage): ReactNode {
  return (
    <Report title="Signed">
      <p className="soft">
        The signature covers the manifest of <PackageText text={id} /> and{" "}
        {count(files, "other file")}. Publish your key's fingerprint, for your users to compare.
      </p>
      <Facts>
        <Fact label="Key">
          <Hash value={fingerprint} name="fingerprint" />
        </Fact>
      </Facts>
    </Report>
  );
}

export function AuthoringDialog(): ReactNode {
  const state = useAuthoring();
  switch (state.step) {
    case "naming":
      return <NewDialog />;
    case "signing":
      return <SignDialog />;
    case "signed":
      return <SignedReport {...state.signed} />;
    case "packed":
      return <PackedReport {...state.packed} />;
    case "refused":
      return (
        <Report title="This cannot be packed">
          <FailureNotice error={state.error} />
        </Report>
      );
    default:
      return null;
  }
}
