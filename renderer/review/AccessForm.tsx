import { type ReactNode, type SubmitEvent, useId, useState } from "react";
import { type CodeAccess, type Confinement, DEFAULT_ACCESS } from "../../shared/access.ts";
import { Button } from "../ui/Button.tsx";
import "../ui/Field.css";

interface AccessFormProps {
  confinement: Confinement;
  /** Only asks. The yes is given in a native dialog. */
  onAsk: (access: CodeAccess) => void;
}

/** Where the system cannot confine, all that is left is to lift a confinement. */
export function canChangeAccess({ access, obstacle }: Confinement): boolean {
  return obstacle === undefined || access.confined;
}

export function AccessForm({ confinement, onAsk }: AccessFormProps): ReactNode {
  const { access, obstacle } = confinement;
  const [path, setPath] = useState("");
  const [host, setHost] = useState("");
  const inputId = useId();
  const hostId = useId();
  const added = path.trim();
  const lift = (
    <Button onClick={() => onAsk({ ...access, confined: false })}>Lift confinement</Button>
  );
  if (obstacle !== undefined) {
    return <div className="cluster">{lift}</div>;
  }
  if (!access.confined) {
    return (
      <div className="cluster">
        <Button onClick={() => onAsk(DEFAULT_ACCESS)}>Confine</Button>
      </div>
    );
  }
  const { hosts = [] } = access;
  const isDefault = access.network && access.read.length + access.write.length === 0;

  function allowReading(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    onAsk({ ...access, read: [...access.read, added] });
  }

  function allowHost(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    onAsk({ ...access, network: false, hosts: [...hosts, host] });
  }

  function setNetwork(network: boolean, kept: string[] = []): void {
    onAsk({ ...access, network, hosts: kept });
  }

  return (
    <div className="stack">
      <form className="card-row" onSubmit={allowReading}>
        <label htmlFor={inputId}>Path</label>
        <span className="field card-row-main">
          <input
            id={inputId}
            placeholder="~/notes"
            value={path}
            onChange={(event) => setPath(event.target.value)}
          />
        </span>
        <Button disabled={added === ""}>Allow reading</Button>
        <Button
          disabled={added === ""}
          onClick={() => onAsk({ ...access, write: [...access.write, added] })}
        >
          Allow changing
        </Button>
      </form>
      <form className="card-row" onSubmit={allowHost}>
        <label htmlFor={hostId}>Host</label>
        <span className="field card-row-main">
          <input
            id={hostId}
            placeholder="api.example.com"
            value={host}
            onChange={(event) => setHost(event.target.value)}
          />
        </span>
        <Button disabled={host.trim() === ""}>
          {hosts.length > 0 ? "Allow this host too" : "Allow only this host"}
        </Button>
      </form>
      <div className="cluster">
        {hosts.map((name) => (
          <Button
            key={name}
            onClick={() =>
              setNetwork(
                false,
                hosts.filter((each) => each !== name),
              )
            }
          >
            Remove {name}
          </Button>
        ))}
        {(access.network || hosts.length > 0) && (
          <Button onClick={() => setNetwork(false)}>Turn network off</Button>
        )}
        {!access.network && (
          <Button onClick={() => setNetwork(true)}>
            {hosts.length > 0 ? "Allow every host" : "Turn network on"}
          </Button>
        )}
        {!isDefault && <Button onClick={() => onAsk(DEFAULT_ACCESS)}>Reset access</Button>}
        {lift}
      </div>
    </div>
  );
}
