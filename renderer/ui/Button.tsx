import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, JSX, MouseEvent } from 'react';
import { Tooltip } from './Tooltip.tsx';
import './Button.css';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'default' | 'primary' | 'danger' | 'ghost';
  size?: 'small' | 'medium' | 'large';
  icon?: LucideIcon;
  /** Shows a spinner and ignores clicks, but keeps the focus. */
  busy?: boolean;
}

let lastClicked = '';

/** The second half of a double click, on a button that the first half has just put under the pointer. */
function isStrayClick({ currentTarget, detail }: MouseEvent<HTMLElement>): boolean {
  const name = currentTarget.ariaLabel ?? currentTarget.textContent;
  if (detail <= 1) lastClicked = name;
  return name !== lastClicked;
}

export function Button({
  variant = 'default',
  size = 'medium',
  icon: Icon,
  busy = false,
  className = '',
  children,
  onClick,
  ...rest
}: ButtonProps): JSX.Element {
  return (
    <button
      type="button"
      className={`button button-${variant} button-${size} ${className}`}
      aria-disabled={busy || undefined}
      onClick={(event) => (isStrayClick(event) || busy ? event.preventDefault() : onClick?.(event))}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon;
  /** Its accessible name and its tooltip. */
  label: string;
  shortcut?: string;
}

export function IconButton({ shortcut, ...button }: IconButtonProps): JSX.Element {
  return (
    <Tooltip content={button.label} shortcut={shortcut}>
      <BareIconButton {...button} />
    </Tooltip>
  );
}

/** An `IconButton` without its tooltip. */
export function BareIconButton({ label, className = '', ...rest }: Omit<IconButtonProps, 'shortcut'>): JSX.Element {
  return <Button variant="ghost" size="small" aria-label={label} className={`button-icon ${className}`} {...rest} />;
}

/** A button that reads as a link in running text. */
export function LinkButton({ className = '', ...rest }: ComponentProps<'button'>): JSX.Element {
  return <button type="button" className={`link ${className}`} {...rest} />;
}
