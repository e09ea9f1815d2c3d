"""libc, POSIX, the C++ standard library, and the common database, TLS and HTTP libraries."""
