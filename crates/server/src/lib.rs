//! The surfaces for programs: HTTP with its OpenAPI document, and MCP.
//!
//! No operation is written here. Routes, schemas and tools are all made from [`researchx_app::registry`], and each
//! request ends in [`App::call_json`](researchx_app::App::call_json).

mod events;
mod gate;
mod input;
mod mcp;
mod openapi;
mod peer;
mod reply;
mod routes;
mod server;
mod shared;
mod sockets;
mod studio;

pub use mcp::{Toolset, serve_stdio};
pub use openapi::openapi;
pub use server::{Listen, Server};
