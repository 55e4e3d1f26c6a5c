import "../styles/report.css";
import "./reviews.css";
import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, Download, Pencil, Upload } from "lucide-react";
import { Link, useLocation } from "wouter";
import type { ReviewView, Shelf } from "../api/types";
import { download } from "../lib/download";
import { dotted, number } from "../lib/format";
import { useQueryString } from "../lib/hooks";
import { keysOf } from "../lib/vocabulary";
import { EditMenu, ForEditors, deletion } from "../ui/Editing";
import { Menu, MenuItem } from "../ui/Menu";
import { Page } from "../ui/Page";
import { EditDialog } from "../ui/Revising";
import { Loaded } from "../ui/States";
import { Tabs } from "../ui/Tabs";
import { RESTORABLE } from "../ui/trash";
import { Abstracts } from "./Abstracts";
import { Bias } from "./Bias";
import { ImportDialog } from "./Imports";
import { Numbers } from "./Numbers";
import { ProtocolFields, fieldsOf, typed } from "./ProtocolFields";
import { deleteReview, exportUrl, readReview, reviewQuery, updateReview } from "./queries";
import { AllRecords, Conflicts, FullTexts } from "./Records";
import { Results } from "./Results";

const EXPORTS = {
  screening: "Every record’s fate (CSV)",
  decisions: "Decisions (JSON Lines)",
  numbers: "Numbers (CSV)",
  bias: "Risk of bias (CSV)",
};

export default function ReviewScreen({ id }: { id: string }) {
  const query = useQuery(reviewQuery(id));
  if (query.data) return <Review review={query.data} />;
  return (
    <Page title="Systematic review">
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}

function Review({ review }: { review: ReviewView }) {
  const [parameters, change] = useQueryString();
  const waiting = (name: string, shelf: Shelf) =>
    review.counts[shelf] ? `${name} (${number(review.counts[shelf])})` : name;
  const names = {
    abstracts: waiting("Abstracts", "abstracts"),
    conflicts: waiting("Conflicts", "conflicts"),
    texts: waiting("Full texts", "full_texts"),
    records: "Records",
    numbers: "Numbers",
    bias: "Risk of bias",
    results: "Results",
  };
  const tab = keysOf(names).find((name) => name === parameters.get("tab")) ?? "abstracts";
  const progress = review.progress.map(({ name, abstracts }) => `${name} has screened ${number(abstracts)}`);
  return (
    <Page
      wide
      title={review.question}
      lead={dotted(...progress, review.kappa !== null && `Cohen’s kappa ${review.kappa.toFixed(2)}`)}
      eyebrow={
        <Link href="/reviews">
          <ArrowLeft /> Systematic reviews
        </Link>
      }
      actions={<Actions review={review} />}
    >
      <Tabs label="Stages of the review" names={names} value={tab} onChange={(tab) => change({ tab })}>
        <div className="review-stage">
          {tab === "abstracts" && (
            <ForEditors to="screen records">
              <Abstracts review={review} />
            </ForEditors>
          )}
          {tab === "conflicts" && <Conflicts review={review} />}
          {tab === "texts" && <FullTexts review={review} />}
          {tab === "records" && <AllRecords review={review} />}
          {tab === "numbers" && <Numbers review={review} />}
          {tab === "bias" && <Bias review={review} />}
          {tab === "results" && <Results review={review} />}
        </div>
      </Tabs>
    </Page>
  );
}

function Actions({ review }: { review: ReviewView }) {
  const [, navigate] = useLocation();
  const { id } = review;
  const edit = (close: () => void) => (
    <EditDialog
      title="Edit the protocol"
      thing={review}
      fieldsOf={fieldsOf}
      typed={typed}
      read={() => readReview(id)}
      save={({ reviewers, ...body }) => updateReview(id, { ...body, reviewers: reviewers ? Number(reviewers) : null })}
      onClose={close}
    >
      {(base) => <ProtocolFields {...fieldsOf(base)} />}
    </EditDialog>
  );
  return (
    <>
      <Menu label="Download" icon={Download} content="Download">
        {Object.entries(EXPORTS).map(([format, name]) => (
          <MenuItem key={format} onSelect={() => download(exportUrl(id, format), "")}>
            {name}
          </MenuItem>
        ))}
      </Menu>
      <EditMenu
        label="Change the review"
        edits={[
          { name: "Edit the protocol", icon: Pencil, dialog: edit },
          { name: "Import records", icon: Upload, dialog: (close) => <ImportDialog review={id} onClose={close} /> },
          deletion("this review", `Its reports stay. ${RESTORABLE}`, () =>
            deleteReview(id).then(() => navigate("/reviews")),
          ),
        ]}
      />
    </>
  );
}
