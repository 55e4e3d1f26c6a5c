//! A run as Markdown, ledger, checklist or bundle.
