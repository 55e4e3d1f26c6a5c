//! The run state machine, its executor, methodologies and prompts.
