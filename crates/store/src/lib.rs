//! The database, snapshot storage and secrets.
