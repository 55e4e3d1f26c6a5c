import { Link, useLocation } from "wouter";
import { ago, counted, dotted } from "../lib/format";
import { ForEditors } from "../ui/Editing";
import { Form, type Values } from "../ui/Form";
import { Page, Section } from "../ui/Page";
import { Loaded, More } from "../ui/States";
import { Handover } from "./Handover";
import { showWarnings, useImports } from "./Imports";
import { ProtocolFields, typed } from "./ProtocolFields";
import { createReview, useReviews } from "./queries";

export default function Reviews() {
  const [, navigate] = useLocation();
  const [list, imports] = [useReviews(), useImports()];
  const start = async (value: Values) => {
    if (imports.body.records.length === 0) throw new Error("choose a file of records first");
    const review = await createReview({ ...typed(value), reviewers: Number(value("reviewers")), ...imports.body });
    showWarnings(review);
    navigate(`/reviews/${review.id}`);
  };
  return (
    <Page
      title="Systematic reviews"
      lead="Screen the records of a search, alone or in pairs. Then extract checked numbers, rate the risk of bias, and pool."
    >
      <Handover />
      <Loaded query={list}>
        {(reviews) =>
          reviews.length > 0 && (
            <ul className="list">
              {reviews.map(({ id, question, imports, owner, updated_at }) => {
                const found = imports.flatMap(({ searches }) => searches).reduce((sum, one) => sum + one.records, 0);
                return (
                  <li key={id}>
                    <Link href={`/reviews/${id}`} className="row-title" dir="auto">
                      {question}
                    </Link>
                    <p className="hint">{dotted(counted(found, "record"), owner, ago(updated_at))}</p>
                  </li>
                );
              })}
            </ul>
          )
        }
      </Loaded>
      <More query={list} />
      <ForEditors to="start a review">
        <Section title="Start a review">
          <Form submit="Start screening" onSubmit={start}>
            <ProtocolFields />
            {imports.fields}
          </Form>
        </Section>
      </ForEditors>
    </Page>
  );
}
