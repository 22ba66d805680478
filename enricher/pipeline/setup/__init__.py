"""What precedes the first write: the checks, the mapping and the profile."""
