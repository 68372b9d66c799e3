import { type ComponentProps, type JSX, type ReactNode, useId } from 'react';
import './Field.css';

interface ControlProps {
  id: string;
  className: string;
  'aria-describedby': string | undefined;
  'aria-invalid': true | undefined;
}

interface Labelling {
  label: string;
  hint?: ReactNode;
  /** Shown in place of the hint. */
  error?: string;
}

/** A label, a control and a remark, tied together for a screen reader. Spread the given props on the control. */
export function Field({
  label,
  hint,
  error,
  children,
}: Labelling & { children(control: ControlProps): ReactNode }): JSX.Element {
  const id = useId();
  const remark = error ?? hint;
  return (
    <div className="stack field">
      <label htmlFor={id}>{label}</label>
      <div className="field-control">
        {children({
          id,
          className: 'input',
          'aria-describedby': remark ? `${id}-remark` : undefined,
          'aria-invalid': error ? true : undefined,
        })}
      </div>
      {remark && (
        <p id={`${id}-remark`} className={error ? 'field-error' : 'field-hint'}>
          {remark}
        </p>
      )}
    </div>
  );
}

interface TextFieldProps extends Labelling, Omit<ComponentProps<'input'>, 'onChange'> {
  onChange(value: string): void;
  suggestions?: readonly string[];
  /** Shown beside the input. */
  children?: ReactNode;
}

export function TextField(props: TextFieldProps): JSX.Element {
  const { label, hint, error, onChange, suggestions, children, ...input } = props;
  return (
    <Field label={label} hint={hint} error={error}>
      {(control) => (
        <>
          <input
            autoComplete="off"
            spellCheck={false}
            list={suggestions && `${control.id}-list`}
            {...control}
            {...input}
            onChange={(event) => onChange(event.target.value)}
          />
          {suggestions && (
            <datalist id={`${control.id}-list`}>
              {suggestions.map((text) => (
                <option key={text} value={text} />
              ))}
            </datalist>
          )}
          {children}
        </>
      )}
    </Field>
  );
}

interface TextAreaFieldProps extends Labelling, Omit<ComponentProps<'textarea'>, 'onChange'> {
  onChange(value: string): void;
}

export function TextAreaField({ label, hint, error, onChange, ...area }: TextAreaFieldProps): JSX.Element {
  return (
    <Field label={label} hint={hint} error={error}>
      {(control) => <textarea {...control} {...area} onChange={(event) => onChange(event.target.value)} />}
    </Field>
  );
}

interface Choosing<T> {
  value: T;
  options: readonly { value: T; label: string }[];
  onChange(value: T): void;
}

type SelectProps<T> = Choosing<T> & Omit<ComponentProps<'select'>, keyof Choosing<T>>;

/** Outside a field, it needs an `aria-label`. */
export function Select<T extends string>({ options, onChange, ...select }: SelectProps<T>): JSX.Element {
  return (
    <select className="input" {...select} onChange={(event) => onChange(event.target.value as T)}>
      {options.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function SelectField<T extends string>({ label, hint, error, ...select }: Labelling & Choosing<T>): JSX.Element {
  return <Field {...{ label, hint, error }}>{(control) => <Select {...control} {...select} />}</Field>;
}

/** A `ref` for the control that a dialog is about, where that appears after the dialog has opened. */
export function focusOnMount(control: HTMLElement | null): void {
  control?.focus();
}
