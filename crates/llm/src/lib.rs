//! The OpenAI-compatible chat client and typed model output.
