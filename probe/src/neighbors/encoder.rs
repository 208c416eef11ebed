//! Text to a vector of length 1: the mean of a BERT model's output over the tokens.

use std::error::Error;
use std::fmt::Display;
use std::fs;

use camino::Utf8Path;
use headwater_engine::Fault;
use rten::{Model, ModelOptions, op_registry};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;

use super::dot;
use super::pin::{GRAPH, VOCABULARY};
use super::tokenizer::Tokenizer;

pub(super) struct Encoder {
    tokenizer: Tokenizer,
    model: Model,
}

impl Encoder {
    pub(super) fn load(folder: &Utf8Path, max_tokens: usize) -> Result<Encoder, Fault> {
        let vocabulary =
            fs::read_to_string(folder.join(VOCABULARY)).map_err(|it| unusable(VOCABULARY, it))?;
        let tokenizer =
            Tokenizer::new(&vocabulary, max_tokens).map_err(|it| unusable(VOCABULARY, it))?;
        // Only what float and quantized BERT exports use, so that the linker drops the rest.
        #[rustfmt::skip]
        let operators = op_registry!(
            Add, Cast, Concat, ConstantOfShape, DequantizeLinear, Div, DynamicQuantizeLinear, Equal,
            Erf, Expand, Gather, Identity, LayerNormalization, MatMul, MatMulInteger, Mul, Pow,
            ReduceMean, Reshape, Shape, Slice, Softmax, Sqrt, Sub, Transpose, Unsqueeze, Where
        );
        let model = ModelOptions::with_ops(operators).load_file(folder.join(GRAPH));
        Ok(Encoder { tokenizer, model: model.map_err(|it| unusable(GRAPH, it))? })
    }

    pub(super) fn encode(&self, text: &str) -> Result<Vec<f32>, Fault> {
        let states = self.run(&self.tokenizer.ids(text)).map_err(|it| unusable(GRAPH, it))?;
        let [_, tokens, width] = states.shape();
        // The sum points the same way as the mean.
        let sum: Vec<f32> =
            (0..width).map(|at| (0..tokens).map(|token| states[[0, token, at]]).sum()).collect();
        let length = dot(&sum, &sum).sqrt().max(f32::MIN_POSITIVE);
        Ok(sum.iter().map(|it| it / length).collect())
    }

    fn run(&self, ids: &[u32]) -> Result<NdTensor<f32, 3>, Box<dyn Error>> {
        let shape = [1, ids.len()];
        let ids: Vec<i32> = ids.iter().map(|it| it.cast_signed()).collect();
        let mut inputs =
            vec![(self.model.node_id("input_ids")?, NdTensor::from_data(shape, ids).into())];
        for (name, value) in [("attention_mask", 1_i32), ("token_type_ids", 0)] {
            let node = self.model.find_node(name);
            inputs.extend(node.map(|it| (it, NdTensor::full(shape, value).into())));
        }
        let output = *self.model.output_ids().first().ok_or("it has no output")?;
        let [states] = self.model.run_n(inputs, [output], None)?;
        Ok(states.try_into()?)
    }
}

fn unusable(file: &str, error: impl Display) -> Fault {
    Fault::new(
        format!("cannot use the model's {file}: {error}"),
        "pin an ONNX export of an uncased BERT model, with a `max_tokens` that it can take",
    )
}
