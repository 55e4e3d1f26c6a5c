//! How far a run goes, and how much it asks of a model.

use researchx_core::Writer;
use researchx_testkit::model::{FakeModel, Reply};
use researchx_testkit::scene::{self, QUESTION, scholar};
use serde_json::json;

use crate::harness::Product;

#[test]
fn a_prompt_that_overflows_is_shortened_up_to_three_times() {
    let web = scene::web();
    for (overflows, writer) in [(3, Writer::Model), (4, Writer::Extractive)] {
        let overflow = json!({"error": {"type": "exceed_context_size_error", "message": "too long"}}).to_string();
        let model = FakeModel::start(move |call| match call.schema.as_str() {
            "section" if call.nth < overflows => Reply::Status(400, overflow.clone()),
            _ => scholar(call),
        });
        let run = Product::on(&web).with_model(&model).ask(QUESTION, &[]);
        assert_eq!((model.calls_to("section").len(), run.writer), (4, writer), "{overflows}");
    }
}
