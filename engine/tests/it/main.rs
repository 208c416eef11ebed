//! The engine's integration tests, in one binary so that they link once.

#![expect(clippy::disallowed_methods, reason = "a test is no query")]

mod taxonomy;
