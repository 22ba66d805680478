"""The fourth stage: the people, organisations and places that each document names.

`mentions` reads a recogniser's `marks`, with the `suffixes` and the `context` of each. `gathering`
joins the mentions of one `name`, and `companies` has its rules for "Ltd" and "Group". `choice`
lists the most important names as entities.
"""
