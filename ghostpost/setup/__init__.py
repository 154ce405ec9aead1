"""`ghostpost setup`: from an address and a password to a running, checked site."""
