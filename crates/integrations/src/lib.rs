//! Clients of the services that an administrator adds: MCP servers, webhooks and a login provider.
//!
//! Their addresses come from the configuration, so they may be private. No redirect is followed, every exchange has a
//! deadline, and no error holds an address or a key.

mod mcp;
mod oidc;
mod program;
mod webhook;

pub use mcp::{McpServer, OutsideTool, ToolResult};
pub use oidc::{OidcClient, Person, is_secure};
pub use webhook::Webhook;
