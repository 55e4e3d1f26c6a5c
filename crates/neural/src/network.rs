//! Runs an ONNX graph on one sequence at a time.
//!
//! Sequences are spread over the cores instead of being padded into a batch. That wastes no work on padding, and it
//! keeps a quantised model, which scales by the largest value in sight, from letting one input affect another.

use std::path::Path;

use rayon::prelude::*;
use researchx_core::{Error, Result};
use rten::{Model, ModelOptions};
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};
use tokenizers::Encoding;

pub(crate) struct Network(Model);

impl Network {
    pub(crate) fn load(onnx: &Path) -> Result<Self> {
        options().load(read(onnx)?).map(Self).map_err(Error::internal)
    }

    /// Loads a graph made by `scripts/export_graph.py`, whose weights are byte ranges of a safetensors file.
    pub(crate) fn load_weightless(graph: &'static [u8], safetensors: &Path) -> Result<Self> {
        let mut bytes = read(safetensors)?;
        let header = bytes.first_chunk().map_or(0, |length| u64::from_le_bytes(*length));
        // Tensors must be aligned in memory, which they are only once the header is gone.
        bytes.drain(..(header as usize).saturating_add(8).min(bytes.len()));
        options().external_data("weights.data", bytes).load_static_slice(graph).map(Self).map_err(Error::internal)
    }

    /// The graph's first output, flattened.
    pub(crate) fn run(&self, tokens: &Encoding) -> Result<Vec<f32>> {
        let named = [
            ("input_ids", tokens.get_ids()),
            ("attention_mask", tokens.get_attention_mask()),
            ("token_type_ids", tokens.get_type_ids()),
        ];
        let inputs = named.into_iter().filter_map(|(name, values)| {
            let values: Vec<i32> = values.iter().map(|value| value.cast_signed()).collect();
            Some((self.0.find_node(name)?, NdTensor::from_data([1, values.len()], values).into()))
        });
        let [output] = self.0.run_n(inputs.collect(), [self.0.output_ids()[0]], None).map_err(Error::internal)?;
        Ok(Tensor::<f32>::try_from(output).map_err(Error::internal)?.to_vec())
    }
}

/// Maps `items` in order, on the inference pool.
pub(crate) fn in_parallel<T: Sync, R: Send>(items: &[T], each: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    rten::thread_pool().run(|| items.par_iter().map(&each).collect())
}

fn options() -> ModelOptions {
    let mut options = ModelOptions::with_all_ops();
    options.prepack_weights(true);
    options
}

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|cause| Error::io("read", path, &cause))
}
