import { Plus } from "lucide-react";
import { Tabs } from "radix-ui";
import { type ReactNode, useMemo } from "react";
import type { ExtensionKind } from "../../shared/extension.ts";
import type { AppState } from "../../shared/ipc-results.ts";
import { openAddServer } from "../add-server/add-server-store.ts";
import { useIncompleteUpdates } from "../agents/incomplete-store.ts";
import { BuiltInSkills } from "../built-in/BuiltInSkills.tsx";
import { Discover } from "../discover/Discover.tsx";
import { ImportButtons } from "../import/ImportButtons.tsx";
import { KINDS } from "../review/kinds.ts";
import { type Shelf, showShelf, useNavigation } from "../state/navigation-store.ts";
import { Button } from "../ui/Button.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Tab, TabsRoot } from "../ui/Tabs.tsx";
import { FirstRun } from "./FirstRun.tsx";
import { InstalledList } from "./InstalledList.tsx";
import { NoneOfKind } from "./NoneOfKind.tsx";
import "./ExtensionsPanel.css";

interface ExtensionsPanelProps {
  kind: ExtensionKind;
  state: AppState;
}

function InstalledShelf({ kind, state }: ExtensionsPanelProps): ReactNode {
  const { extensions } = state;
  const rows = useMemo(() => extensions.filter((row) => row.kind === kind), [extensions, kind]);
  useIncompleteUpdates(state);
  if (extensions.length === 0) {
    return <FirstRun kind={kind} state={state} />;
  }
  return rows.length > 0 ? <InstalledList kind={kind} rows={rows} /> : <NoneOfKind kind={kind} />;
}

export function ExtensionsPanel({ kind, state }: ExtensionsPanelProps): ReactNode {
  const shelf = useNavigation(({ shelves }) => shelves[kind]);
  const { title } = KINDS[kind];
  const tabs = (
    <Tabs.List className="shelf-tabs" aria-label={title}>
      <Tab value="installed">Installed</Tab>
      {kind === "skill" && <Tab value="built-in">Built-in</Tab>}
      <Tab value="discover">Discover</Tab>
    </Tabs.List>
  );
  const toolbar = (
    <>
      {kind === "plugin" && (
        <Button icon={Plus} title="From its JSON, command or URL" onClick={openAddServer}>
          Add server
        </Button>
      )}
      <ImportButtons />
    </>
  );
  return (
    <TabsRoot
      className="shelf"
      value={shelf}
      onValueChange={(chosen) => showShelf(kind, chosen as Shelf)}
    >
      <Panel title={title} workspace={state.workspace} tabs={tabs} toolbar={toolbar}>
        {/* Each shelf starts with a control, so it needs no tab stop of its own. */}
        <Tabs.Content className="shelf" value={shelf} tabIndex={undefined}>
          {shelf === "installed" && <InstalledShelf kind={kind} state={state} />}
          {shelf === "built-in" && <BuiltInSkills />}
          {shelf === "discover" && <Discover kind={kind} state={state} />}
        </Tabs.Content>
      </Panel>
    </TabsRoot>
  );
}
