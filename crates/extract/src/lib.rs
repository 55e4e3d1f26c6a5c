//! Bytes to text with pages, headings and metadata.
