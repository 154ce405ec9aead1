"""What every use case stands on: the transaction, tokens, rate limits, retries and downtime."""
