"""What differs between languages: their codes, and a data file of rules for each."""
