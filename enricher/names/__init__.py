"""The fourth stage: the people, organisations and places that each document names.

`mentions` trims what a recogniser marked, `gathering` joins the mentions of one name, and `choice`
lists the most important names as entities.
"""
