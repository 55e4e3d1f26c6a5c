// The lists of a review's records.

import { useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { useState } from "react";
import type { ReviewView, Shelf } from "../api/types";
import { useAction } from "../lib/action";
import { counted, number } from "../lib/format";
import { useDebounced, useQueryString } from "../lib/hooks";
import { announce } from "../lib/toasts";
import { keysOf } from "../lib/vocabulary";
import { Button } from "../ui/Button";
import { ForEditors } from "../ui/Editing";
import { FileButton } from "../ui/Files";
import { Segments } from "../ui/Form";
import { Empty, Loaded } from "../ui/States";
import { accept, recordsQuery } from "./queries";
import { RecordRow, useAttaching } from "./RecordRow";

const PAGE = 50;
const LISTS = {
  all: "All",
  included: "Included",
  excluded: "Excluded",
  duplicates: "Duplicates",
  proposals: "Proposals",
};

function List({ review, list, query, empty }: { review: ReviewView; list: Shelf; query?: string; empty: string }) {
  const [offset, setOffset] = useState(0);
  const page = useQuery(recordsQuery(review.id, { list, query, offset, limit: PAGE }));
  return (
    <Loaded query={page}>
      {({ records, total }) => (
        <>
          {total === 0 && <Empty icon={CircleCheck} title={empty} />}
          <ul className="list">
            {records.map((record) => (
              <RecordRow key={record.id} review={review} record={record} />
            ))}
          </ul>
          {(total > PAGE || offset > 0) && (
            <div className="row">
              <Button disabled={offset === 0} onClick={() => setOffset(offset - PAGE)}>
                Previous
              </Button>
              <Button disabled={offset + PAGE >= total} onClick={() => setOffset(offset + PAGE)}>
                Next
              </Button>
              <span className="hint">
                From {number(offset + 1)} of {number(total)}
              </span>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}

export const Conflicts = ({ review }: { review: ReviewView }) => (
  <List review={review} list="conflicts" empty="There are no conflicts" />
);

export function FullTexts({ review }: { review: ReviewView }) {
  const attach = useAttaching(review);
  return (
    <>
      <ForEditors>
        <div className="row">
          <FileButton multiple busy={attach.isPending} onFiles={attach.mutate}>
            Attach full texts
          </FileButton>
          <span className="hint">Each goes to the record that has its DOI or title.</span>
        </div>
      </ForEditors>
      <List review={review} list="full_texts" empty="No full text waits for you" />
    </>
  );
}

export function AllRecords({ review }: { review: ReviewView }) {
  const [parameters, change] = useQueryString();
  const [typed, setTyped] = useState("");
  const query = useDebounced(typed);
  const list = keysOf(LISTS).find((name) => name === parameters.get("list")) ?? "all";
  const acceptAll = useAction(async (included: boolean) => {
    announce(`${counted((await accept(review.id, { included })).decided, "proposal")} accepted.`);
  });
  return (
    <>
      <div className="row">
        <Segments label="Records" choices={LISTS} value={list} onChange={(list) => change({ list })} />
        <input
          type="search"
          className="grow"
          aria-label="Search the titles"
          placeholder="Search the titles"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </div>
      {list === "proposals" && Boolean(review.counts.proposals) && !query && (
        <ForEditors>
          <div className="row">
            <Button onClick={() => acceptAll.mutate(true)}>Accept all that include</Button>
            <Button onClick={() => acceptAll.mutate(false)}>Accept all that exclude</Button>
          </div>
        </ForEditors>
      )}
      <List key={list + query} review={review} list={list} query={query} empty="There are no such records" />
    </>
  );
}
