"""A whole cluster on loopback, from the installed programs. The tests and benchmarks use it too."""
