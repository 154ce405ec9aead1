"""What the service tells players, as typed values. templates/common has a macro for each."""
