"""What tests and benchmarks share: real servers, browsers and clusters, bots, made-up worlds and the naive twins."""
