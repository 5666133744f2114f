"""The summary as an e-mail message."""
