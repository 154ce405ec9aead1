"""Taking mail in: SMTP, LMTP, IMAP and the pipe."""
