//! A fake web.
