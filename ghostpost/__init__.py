"""The command line, which starts and wires the parts."""
