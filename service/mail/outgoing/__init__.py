"""Building a mail and handing it to the relay."""
