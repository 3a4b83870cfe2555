"""What every compiled kernel is built from: compiling, bits, lanes, boards and the stream."""
