"""What is known of a language's words, and how a phrase becomes a key."""
