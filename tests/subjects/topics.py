"""One small taxonomy, and texts on it."""

TABLE = """id,label,synonyms,parent
1,Economy,,
2,Energy price,,1
3,Oil price,crude price; price of oil,2; 4
4,Petroleum,,
5,Football,soccer,
6,IT,,
"""
OIL = {
    "title": "Oil prices jump",
    "text": "Oil prices rose again in London, Tony Blair said. Mr Blair told the International "
    "Monetary Fund that the price of oil would fall. The IMF disagreed.",
}
MATCH = {"text": "The striker scored twice, and the goalkeeper saved a penalty in the cup final."}
CAKE = {"text": "My grandmother bakes it slowly, with butter, sugar and four eggs."}


def written(folder, text=TABLE, name="topics.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name
