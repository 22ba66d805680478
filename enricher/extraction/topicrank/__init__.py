"""TopicRank: topics, their graph, their ranks, and a candidate for each."""
