"""The queue of mail to send."""
