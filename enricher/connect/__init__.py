"""Has OpenSearch itself call our service, from an ingest pipeline and from a search pipeline.

definitions.py   the connectors and the pipelines, as the engine is given them
messages.py      what those send to the service, and how it must answer
changes.py       sends each change and reports it, or only shows it
settings.py      the cluster settings that let the engine call the service
models.py        the connectors and their models in ML Commons
pipelines.py     our pipelines, and the indices' own, which they keep
placing.py       whether ours is an index's default pipeline, its final one, or neither
undoing.py       takes ours out again
trial.py         a trial document and a trial query
record.py        which names are connected, and which settings we changed
"""
