"""The part-of-speech tagger: passages to tagged tokens."""
