import { ChevronDown, OctagonAlert } from "lucide-react";
import { type ChangeEvent, type ReactNode, useId } from "react";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { Hint } from "../../shared/hint.ts";
import { NextStep } from "./NextStep.tsx";
import { PackageText } from "./PackageText.tsx";
import "./Card.css";
import "./Field.css";
import "./FormField.css";

interface FormFieldProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  /** Beside the label. */
  marks?: ReactNode;
  help?: string;
  /** What holds while the field is empty. */
  placeholder?: string;
  /** Makes it a list to choose from. */
  choices?: string[];
  fault?: Hint;
  /** Buttons, beside the field. */
  children?: ReactNode;
}

/** One labelled value. Any of its texts may come from a package. */
export function FormField(props: FormFieldProps): ReactNode {
  const { label, value, onChange, marks, help, choices, fault, children } = props;
  const id = useId();
  const helpId = useId();
  const faultId = useId();
  const placeholder = revealOnOneLine(props.placeholder ?? "");
  const control = {
    id,
    value,
    onChange: (event: ChangeEvent<{ value: string }>): void => onChange(event.target.value),
    "aria-describedby": [help && helpId, fault && faultId].filter(Boolean).join(" "),
    "aria-invalid": fault !== undefined,
  };
  return (
    <div className="form-field">
      <div className="cluster">
        <label htmlFor={id}>
          <PackageText text={label} />
        </label>
        {marks}
      </div>
      {help && (
        <p id={helpId} className="soft">
          <PackageText text={help} />
        </p>
      )}
      <div className="card-row">
        {choices ? (
          <span className="field select card-row-main">
            <select {...control}>
              {[...new Set(["", ...choices, value])].map((choice) => (
                <option key={choice} value={choice}>
                  {revealOnOneLine(choice) || placeholder || "Not set"}
                </option>
              ))}
            </select>
            <ChevronDown />
          </span>
        ) : (
          <span className="field card-row-main">
            <input {...control} placeholder={placeholder} spellCheck={false} maxLength={100_000} />
          </span>
        )}
        {children}
      </div>
      {fault && (
        <p id={faultId} className="form-field-fault" role="alert">
          <OctagonAlert />
          {typeof fault === "string" ? (
            <PackageText text={fault} />
          ) : (
            <span>
              <NextStep hint={fault} />
            </span>
          )}
        </p>
      )}
    </div>
  );
}
