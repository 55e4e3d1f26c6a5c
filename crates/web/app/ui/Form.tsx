import { type ComponentProps, type ReactNode, useId } from "react";
import { useSubmission } from "../lib/action";
import { Button, type ButtonProps } from "./Button";
import { ErrorNotice } from "./Notice";

/** Gives a field's value by its name, or "" if it has none. */
export type Values = (name: string) => string;

export function valuesOf(form: HTMLFormElement): Values {
  const data = new FormData(form);
  return (name) => {
    const value = data.get(name);
    return typeof value === "string" ? value : "";
  };
}

export interface FormProps {
  /** The words on its button. */
  submit: string;
  kind?: ButtonProps["kind"];
  /** If it gives a promise, that is waited for. */
  onSubmit: (value: Values) => unknown;
  /** Empties the fields after a success. */
  resets?: boolean;
  /** Sets the fields and the button on one line. */
  inline?: boolean;
  aside?: ReactNode;
  children?: ReactNode;
}

/** A form that shows its own wait and its own error. */
export function Form({ submit, kind = "primary", onSubmit, resets, inline, aside, children }: FormProps) {
  const change = useSubmission(async (form: HTMLFormElement) => {
    await onSubmit(valuesOf(form));
    if (resets) form.reset();
  });
  return (
    <form
      className={inline ? "form inline" : "form"}
      onSubmit={(event) => {
        event.preventDefault();
        const flawed = event.currentTarget.querySelector<HTMLElement>("[aria-invalid=true]");
        if (flawed) flawed.focus();
        else if (!change.isPending) change.mutate(event.currentTarget);
      }}
    >
      {children}
      <ErrorNotice error={change.error} />
      <div className="row form-actions">
        {aside}
        <Button type="submit" kind={kind} busy={change.isPending}>
          {submit}
        </Button>
      </div>
    </form>
  );
}

interface Labelled {
  label: string;
  hint?: ReactNode;
  /** What is wrong with its value. It is shown in place of the hint, and keeps the form from being sent. */
  problem?: string | false;
}

type Ids = Pick<ComponentProps<"input">, "id" | "aria-describedby" | "aria-invalid">;

function Field({ label, hint, problem, control }: Labelled & { control: (ids: Ids) => ReactNode }) {
  const id = useId();
  const note = problem || hint;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, "aria-describedby": note ? `${id}-hint` : undefined, "aria-invalid": problem ? true : undefined })}
      {note && (
        <p id={`${id}-hint`} className={problem ? "hint problem" : "hint"}>
          {note}
        </p>
      )}
    </div>
  );
}

export function Input({ label, hint, problem, ...rest }: Labelled & ComponentProps<"input">) {
  return (
    <Field
      label={label}
      hint={hint}
      problem={problem}
      control={(ids) => <input autoComplete="off" {...ids} {...rest} />}
    />
  );
}

export function TextArea({ label, hint, problem, ...rest }: Labelled & ComponentProps<"textarea">) {
  return (
    <Field label={label} hint={hint} problem={problem} control={(ids) => <textarea dir="auto" {...ids} {...rest} />} />
  );
}

/** Values with their labels, or values that are their own. */
export type Choices = Record<string, string> | string[];

export function Options({ choices }: { choices: Choices }) {
  const pairs = Array.isArray(choices) ? choices.map((choice) => [choice, choice]) : Object.entries(choices);
  // An object lists whole numbers first, and the empty choice belongs at the top.
  const ordered = pairs.toSorted(([a], [b]) => Number(b === "") - Number(a === ""));
  return ordered.map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

export function Select({
  label,
  hint,
  problem,
  choices,
  ...rest
}: Labelled & { choices: Choices } & ComponentProps<"select">) {
  return (
    <Field
      label={label}
      hint={hint}
      problem={problem}
      control={(ids) => (
        <select {...ids} {...rest}>
          <Options choices={choices} />
        </select>
      )}
    />
  );
}

export function Checkbox({ label, ...rest }: { label: ReactNode } & ComponentProps<"input">) {
  return (
    <label className="checkbox">
      <input type="checkbox" {...rest} />
      {label}
    </label>
  );
}

/** One choice of a few, all in view. */
export function Segments<T extends string>({
  label,
  choices,
  value,
  onChange,
}: {
  label: string;
  choices: Record<T, string>;
  value: T;
  onChange: (value: T) => void;
}) {
  return (
    <div className="segments" role="group" aria-label={label}>
      {(Object.keys(choices) as T[]).map((choice) => (
        <button key={choice} type="button" aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {choices[choice]}
        </button>
      ))}
    </div>
  );
}
