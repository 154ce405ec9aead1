"""The queue of mails and posts to send."""
