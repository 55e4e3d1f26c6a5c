//! Which models exist, and the exact bytes of each of their files.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a model is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Embedder,
    Reranker,
    Entailment,
}

impl Role {
    pub const ALL: &[Self] = &[Self::Embedder, Self::Reranker, Self::Entailment];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Embedder => "embedder",
            Self::Reranker => "reranker",
            Self::Entailment => "entailment",
        }
    }

    pub(crate) const fn release(self) -> &'static Release {
        match self {
            Self::Embedder => &EMBEDDER,
            Self::Reranker => &RERANKER,
            Self::Entailment => &ENTAILMENT,
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// One commit of a repository on the hub.
#[derive(Debug)]
pub(crate) struct Release {
    pub(crate) name: &'static str,
    pub(crate) commit: &'static str,
    pub(crate) tokenizer: Pinned,
    pub(crate) weights: Pinned,
}

#[derive(Debug)]
pub(crate) struct Pinned {
    pub(crate) path: &'static str,
    pub(crate) bytes: u64,
    pub(crate) sha256: &'static str,
}

impl Release {
    pub(crate) fn files(&self) -> [&Pinned; 2] {
        [&self.tokenizer, &self.weights]
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.tokenizer.bytes + self.weights.bytes
    }
}

const EMBEDDER: Release = Release {
    name: "Xenova/all-MiniLM-L6-v2",
    commit: "751bff37182d3f1213fa05d7196b954e230abad9",
    tokenizer: Pinned {
        path: "tokenizer.json",
        bytes: 711_661,
        sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
    weights: Pinned {
        path: "onnx/model_quantized.onnx",
        bytes: 22_972_370,
        sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    },
};

const RERANKER: Release = Release {
    name: "cross-encoder/ms-marco-MiniLM-L6-v2",
    commit: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    tokenizer: Pinned {
        path: "tokenizer.json",
        bytes: 711_396,
        sha256: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
    },
    weights: Pinned {
        path: "model.safetensors",
        bytes: 90_870_598,
        sha256: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
    },
};

const ENTAILMENT: Release = Release {
    name: "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    commit: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    tokenizer: Pinned {
        path: "tokenizer.json",
        bytes: 8_656_646,
        sha256: "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
    },
    weights: Pinned {
        path: "model.safetensors",
        bytes: 368_877_646,
        sha256: "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
    },
};
