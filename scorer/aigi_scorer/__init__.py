"""Score code, and decide whether an aiGI reflection loop should go on."""
