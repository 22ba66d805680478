"""The supervised scorer that chooses among TopicRank's phrases."""
