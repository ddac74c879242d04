import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import "./Button.css";

interface ButtonProps {
  children: ReactNode;
  /** Without it, the button submits its form. */
  onClick?: () => void;
  variant?: "primary" | "secondary" | "quiet";
  size?: "small" | "medium" | "large";
  icon?: LucideIcon;
  /** The accessible name, where several buttons share their visible text. */
  label?: string;
  title?: string;
  disabled?: boolean;
}

export function Button(props: ButtonProps): ReactNode {
  const { children, onClick, variant = "secondary", size = "medium", icon: Icon, disabled } = props;
  return (
    <button
      type={onClick || disabled ? "button" : "submit"}
      className="button"
      data-variant={variant}
      data-size={size}
      aria-label={props.label}
      title={props.title}
      // The `disabled` attribute would drop the keyboard's focus while an action runs.
      aria-disabled={disabled}
      onClick={disabled ? undefined : onClick}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  onClick: () => void;
  disabled?: boolean;
}

export function IconButton({ label, ...props }: IconButtonProps): ReactNode {
  return (
    <Button {...props} variant="quiet" size="small" label={label} title={label}>
      {null}
    </Button>
  );
}
