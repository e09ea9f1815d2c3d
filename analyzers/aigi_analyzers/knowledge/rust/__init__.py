"""Rust's standard library, tokio, and the common web and database crates."""
