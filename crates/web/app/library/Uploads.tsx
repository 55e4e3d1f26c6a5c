import { Check, CircleAlert, X } from "lucide-react";
import { counted, number, size } from "../lib/format";
import { Button, IconButton } from "../ui/Button";
import { ErrorText, Notice, Warnings } from "../ui/Notice";
import { type Failure, dismissFailures, useFailures } from "./failures";
import { type Import, dismiss, imports, isWaiting, outcomeOf, resolveClash } from "./imports";

/** Of more files than this, those that wait or were added are only counted. */
const MOST_LISTED = 12;

/** How the files that were sent to a collection are faring. */
export function Uploads({ collection }: { collection: string }) {
  const failures = useFailures(collection);
  const own = imports.useValue().filter((entry) => entry.collection === collection);
  const clashing = own.filter(({ clashes }) => clashes);
  const waiting = own.filter(isWaiting);
  const isMany = own.length > MOST_LISTED;
  const listed = isMany ? own.filter((entry) => !entry.result && !isWaiting(entry)) : own;
  return (
    <>
      {clashing.length > 0 && (
        <Notice tone="warn">
          <p role="alert">
            The collection already has{" "}
            {clashing.length > 1 ? `${counted(clashing.length, "file")} of these names` : "a file of this name"}.
          </p>
          <div className="row">
            <Button onClick={() => resolveClash(clashing, "replace")}>Replace</Button>
            <Button onClick={() => resolveClash(clashing, "keep both")}>Keep both</Button>
            <Button onClick={() => dismiss(clashing)}>Skip</Button>
          </div>
        </Notice>
      )}
      {(isMany || failures.length > 1) && (
        <div className="row">
          <p className="grow muted">
            {isMany
              ? `${number(own.filter(({ result }) => result).length)} of ${counted(own.length, "file")} added`
              : `${counted(failures.length, "file")} not added`}
          </p>
          {waiting.length > 0 && <Button onClick={() => dismiss(waiting)}>Stop adding</Button>}
          {failures.length > 1 && <Button onClick={() => dismissFailures(collection)}>Dismiss all failures</Button>}
        </div>
      )}
      {failures.length + listed.length > 0 && (
        <ul className="list" aria-label="Uploads" aria-live="polite">
          {failures.map((failure) => (
            <FailureRow key={failure.name} failure={failure} />
          ))}
          {listed.map((entry) => (
            <ImportRow key={entry.id} entry={entry} />
          ))}
        </ul>
      )}
      <Warnings warnings={own.flatMap(({ result }) => result?.warnings ?? [])} folds={isMany} />
    </>
  );
}

function FileName({ file }: { file: { name: string; size: number } }) {
  return (
    <span>
      {file.name} <span className="hint">{size(file.size)}</span>
    </span>
  );
}

function FailureRow({ failure }: { failure: Failure }) {
  const { collection, name, error } = failure;
  return (
    <li className="import">
      <FileName file={failure} />
      <span className="row">
        <span className="status" data-tone="bad">
          <CircleAlert />
          Not added
        </span>
        <IconButton icon={X} label={`Dismiss ${name}`} onClick={() => dismissFailures(collection, name)} />
      </span>
      <div className="span hint">
        <ErrorText error={error} />
      </div>
    </li>
  );
}

function ImportRow({ entry }: { entry: Import }) {
  const { file, sent, clashes, result } = entry;
  return (
    <li className="import">
      <FileName file={file} />
      {clashes ? (
        <span className="row">
          <span className="status" data-tone="warn">
            <CircleAlert />
            Name taken
          </span>
          <IconButton icon={X} label={`Dismiss ${file.name}`} onClick={() => dismiss([entry])} />
        </span>
      ) : result ? (
        <span className="status" data-tone="good">
          <Check />
          {outcomeOf(result)}
        </span>
      ) : sent === undefined ? (
        <span className="status">Waiting</span>
      ) : sent < 1 ? (
        <progress aria-label={`Sending ${file.name}`} value={sent} />
      ) : (
        <span className="status" data-tone="accent">
          <span className="spinner" />
          Reading and indexing
        </span>
      )}
    </li>
  );
}
