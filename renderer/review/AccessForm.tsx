import { type ReactNode, type SubmitEvent, useId, useState } from "react";
import { type CodeAccess, DEFAULT_ACCESS } from "../../shared/access.ts";
import { Button } from "../ui/Button.tsx";
import "../ui/Field.css";

interface AccessFormProps {
  access: CodeAccess;
  /** Only asks. The yes is given in a native dialog. */
  onAsk: (access: CodeAccess) => void;
}

export function AccessForm({ access, onAsk }: AccessFormProps): ReactNode {
  const [path, setPath] = useState("");
  const inputId = useId();
  const added = path.trim();
  if (!access.confined) {
    return (
      <div className="cluster">
        <Button onClick={() => onAsk(DEFAULT_ACCESS)}>Confine</Button>
      </div>
    );
  }
  const isDefault = access.network && access.read.length + access.write.length === 0;

  function allowReading(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    onAsk({ ...access, read: [...access.read, added] });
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
      <div className="cluster">
        <Button onClick={() => onAsk({ ...access, network: !access.network })}>
          {access.network ? "Turn network off" : "Turn network on"}
        </Button>
        {!isDefault && <Button onClick={() => onAsk(DEFAULT_ACCESS)}>Reset access</Button>}
        <Button onClick={() => onAsk({ ...access, confined: false })}>Lift confinement</Button>
      </div>
    </div>
  );
}
