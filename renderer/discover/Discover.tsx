import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import type { ExtensionKind } from "../../shared/extension.ts";
import type { AppState } from "../../shared/ipc-results.ts";
import { RegistryServers } from "../add-server/RegistryServers.tsx";
import { type DiscoverSource, showDiscover, useNavigation } from "../state/navigation-store.ts";
import { type Segment, Segments } from "../ui/Segments.tsx";
import { Bundled } from "./Bundled.tsx";
import { useDiscovery } from "./discover-store.ts";
import { RemoteSources } from "./RemoteSources.tsx";
import { ScanResults } from "./ScanResults.tsx";
import { TokenButton } from "./TokenButton.tsx";
import "./Discover.css";

const SOURCES: Segment<DiscoverSource>[] = [
  { value: "bundled", label: "Bundled" },
  { value: "remote", label: "Remote sources" },
];
const REGISTRY: Segment<DiscoverSource> = { value: "registry", label: "MCP registry" };
const LOCAL: Segment<DiscoverSource> = { value: "local", label: "Folder or zip" };

function openRemoteSources(kind: ExtensionKind): void {
  // The box has to be in the page before it can take the focus.
  flushSync(() => showDiscover(kind, "remote"));
  document.querySelector<HTMLElement>(".remote-form input")?.focus();
}

export function Discover({ kind, state }: { kind: ExtensionKind; state: AppState }): ReactNode {
  const chosen = useNavigation((navigation) => navigation.source);
  const local = useDiscovery((discovery) => discovery.local);
  const segments = [
    ...SOURCES,
    ...(kind === "plugin" ? [REGISTRY] : []),
    ...(local ? [LOCAL] : []),
  ];
  const source = segments.some(({ value }) => value === chosen) ? chosen : "bundled";
  const shelf = { kind, installed: state.extensions };
  return (
    <>
      <div className="discover-bar">
        <Segments
          label="Source"
          segments={segments}
          value={source}
          onChange={(next) => showDiscover(kind, next)}
        />
        {source === "bundled" && (
          <p className="faint">
            These ship with Plugseal. For more,{" "}
            <button type="button" className="link" onClick={() => openRemoteSources(kind)}>
              paste a repository or search GitHub
            </button>
            .
          </p>
        )}
        {source === "remote" && <TokenButton isSet={state.hasGitHubToken} />}
      </div>
      {source === "bundled" && <Bundled {...shelf} />}
      {source === "remote" && <RemoteSources {...shelf} />}
      {source === "registry" && <RegistryServers />}
      {source === "local" && local && <ScanResults open={local} {...shelf} />}
    </>
  );
}
